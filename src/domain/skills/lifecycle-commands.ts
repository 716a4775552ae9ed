import * as z from 'zod'
import type { Verdict } from '../../ports/index.js'
import { actorsById } from '../actors/actors.js'
import { defineCommand, step } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { RANGES } from '../commands/limits.js'
import type { NextStep } from '../commands/refusal.js'
import type { Scope, WriteScope } from '../commands/scope.js'
import { present } from '../storage/collections.js'
import { isoTime } from '../text/words.js'
import { discoverAll, requireQuarantine } from './catalog.js'
import { revealInvisible } from './injection.js'
import { importLegacyDraft } from './lifecycle-drafter.js'
import {
  activate,
  advance,
  builtInEvaluator,
  requireVersion,
  rollBack,
  type SkillState,
  type SkillVersion,
  skillVersions,
  STORE_PATH,
} from './lifecycle.js'
import { likenessOf, requireCurator, requireCuratorOf } from './review-commands.js'

const PAGE = RANGES.pageRows.usual
const STATES = [
  'draft',
  'evaluated',
  'staged',
  'active',
  'archived',
  'rejected',
] as const satisfies SkillState[]

const PENDING = ['draft', 'evaluated', 'staged'] as const satisfies SkillState[]

const NEXT_COMMAND: Partial<Record<SkillState, string>> = {
  draft: 'skill_evaluate',
  evaluated: 'skill_stage',
  staged: 'skill_activate',
}

export interface VersionPayload {
  readonly name: string
  readonly version: number
  readonly state: SkillState
  readonly description: string
  readonly owner: string | null
  readonly verdict: Verdict | null
  readonly steps: readonly {
    readonly state: SkillState
    readonly actor: string | null
    readonly at: string
  }[]
  readonly next?: readonly NextStep[]
}

const which = {
  name: field.line('The skill'),
  version: z
    .int()
    .min(1)
    .optional()
    .describe('The newest that is ready for this step, unless given'),
}

export const listVersions = defineCommand({
  name: 'skill_versions',
  description:
    'List the versions of skills in the store, newest first, with who took each step and when.',
  group: 'skills',
  reach: 'unlisted',
  input: {
    name: field.line('Only of this skill').optional(),
    pending: field.flag('Only those on their way to being active').optional(),
    before: field.id(`From the next step of a list, which holds ${PAGE}`).optional(),
  },
  kind: 'read',
  async run({ name, pending, before = Number.MAX_SAFE_INTEGER }, scope) {
    const range =
      name === undefined ? ({ index: 'id' } as const) : ({ index: 'name', equal: [name] } as const)
    const rows = pending
      ? (await skillVersions.find(scope.tx, { index: 'state', equal: [PENDING] }))
          .filter((row) =>
            name === undefined ? row.id < before : row.name === name && row.version < before,
          )
          .sort((a, b) => b.id - a.id)
      : await skillVersions.find(scope.tx, {
          ...range,
          lt: [before],
          descending: true,
          limit: PAGE + 1,
        })
    const last = rows[PAGE - 1]
    const more = step('There are more', 'skill_versions', {
      name,
      pending,
      before: name === undefined ? last?.id : last?.version,
    })
    return {
      versions: await payloadsOf(scope, rows.slice(0, PAGE)),
      ...(rows.length > PAGE && { next: [more] }),
    }
  },
  render: ({ versions }) =>
    versions.map(versionText).join('\n') || 'The store has no versions of skills.',
})

export const showVersion = defineCommand({
  name: 'skill_version',
  description:
    'Show one version whole, with invisible characters made visible, and the skills that are like it.',
  reach: 'person',
  input: which,
  kind: 'outside',
  readOnly: true,
  async run(input, outside) {
    const [row, payload] = await outside.read(async (scope) => {
      const found = await requireVersion(scope.tx, input, STATES)
      return [found, await payloadOf(scope, found)] as const
    })
    const others = (await discoverAll(outside)).skills.filter(({ name }) => name !== row.name)
    return { ...payload, body: revealInvisible(row.body), ...likenessOf(row.description, others) }
  },
  render: (answer) => `${versionText(answer)}\n\n${answer.body}`,
})

export const importDraft = defineCommand({
  name: 'skill_import',
  description: 'Copy a quarantined draft into the store, as a version that is yet to be evaluated.',
  reach: 'person',
  input: { name: which.name },
  kind: 'outside',
  readOnly: false,
  async run({ name }, outside) {
    await requireCuratorOf(outside)
    // A skill in the store is no collision: the import is its next version.
    const inventory = (await discoverAll(outside)).skills.filter(
      ({ path }) => !path.startsWith(STORE_PATH),
    )
    const row = await importLegacyDraft(outside, {
      quarantine: requireQuarantine(outside),
      name,
      inventory,
      yaml: await outside.services.yaml.reader(),
    })
    return outside.read((scope) => payloadOf(scope, row))
  },
  render: versionText,
})

export const evaluateVersion = defineCommand({
  name: 'skill_evaluate',
  description: 'Have a draft version judged, and record the verdict. One that fails is rejected.',
  reach: 'person',
  input: which,
  kind: 'outside',
  readOnly: false,
  async run(input, outside) {
    await requireCuratorOf(outside)
    const { name, version, description, body } = await outside.read(({ tx }) =>
      requireVersion(tx, input, ['draft']),
    )
    const evaluator = outside.services.skills.evaluator ?? builtInEvaluator
    const { passed, findings } = await evaluator.evaluate(
      { name, description, body },
      (await discoverAll(outside)).skills,
    )

    return outside.write(async (scope) => {
      const row = await requireVersion(scope.tx, { name, version }, ['draft'])
      return payloadOf(
        scope,
        await advance(scope, row, passed ? 'evaluated' : 'rejected', {
          verdict: { passed, findings },
        }),
      )
    })
  },
  render: versionText,
})

function transition<const Name extends string>(
  name: Name,
  description: string,
  from: readonly SkillState[],
  take: (scope: WriteScope, row: SkillVersion) => Promise<SkillVersion>,
) {
  return defineCommand({
    name,
    description,
    reach: 'person',
    destructive: name !== 'skill_stage',
    input: which,
    kind: 'write',
    async run(input, scope) {
      requireCurator(scope.actor)
      return payloadOf(scope, await take(scope, await requireVersion(scope.tx, input, from)))
    },
    render: versionText,
  })
}

export const transitions = [
  transition(
    'skill_stage',
    'Mark an evaluated version as the one to go live.',
    ['evaluated'],
    (scope, row) => advance(scope, row, 'staged'),
  ),
  transition(
    'skill_activate',
    'Serve a staged version, in place of the active one.',
    ['staged'],
    activate,
  ),
  transition(
    'skill_rollback',
    'Serve again the version that was active before this one.',
    ['active'],
    (scope, row) => rollBack(scope, row.name),
  ),
  transition('skill_archive', 'Stop serving the active version.', ['active'], (scope, row) =>
    advance(scope, row, 'archived'),
  ),
  transition('skill_reject', 'Turn down a version that is not live yet.', PENDING, (scope, row) =>
    advance(scope, row, 'rejected'),
  ),
] as const

async function payloadsOf({ tx }: Scope, rows: readonly SkillVersion[]): Promise<VersionPayload[]> {
  const actors = await actorsById(
    tx,
    rows.flatMap((row) => [row.owner_id, ...row.steps.map(({ actor_id }) => actor_id)]),
  )
  const nameOf = (id: number) => actors.get(id)?.name ?? null
  return rows.map(({ name, version, state, description, owner_id, verdict, steps }) => ({
    name,
    version,
    state,
    description,
    owner: nameOf(owner_id),
    verdict,
    steps: steps.map((one) => ({
      state: one.state,
      actor: nameOf(one.actor_id),
      at: isoTime(one.at),
    })),
  }))
}

async function payloadOf(scope: Scope, row: SkillVersion): Promise<VersionPayload> {
  const tool = NEXT_COMMAND[row.state]
  const next = tool && [
    step('Read it', 'skill_version', { name: row.name, version: row.version }),
    step('The next step', tool, { name: row.name, version: row.version }),
  ]
  return {
    ...present((await payloadsOf(scope, [row]))[0], 'version payload'),
    ...(next && { next }),
  }
}

function versionText({
  name,
  version,
  state,
  description,
  verdict,
  steps,
}: VersionPayload): string {
  const last = steps.at(-1)
  const lines = [description, ...(verdict?.findings ?? [])].map(
    (line) => `  ${revealInvisible(line)}`,
  )
  return [`${name} v${version}: ${state} (${last?.actor}, ${last?.at})`, ...lines].join('\n')
}
