import * as z from 'zod'
import { defineCommand, type WriteScope } from '../core/index.js'
import { WITH_SKILLS, discoverAll, requireQuarantine } from './catalog.js'
import { requireCurator, requireCuratorOf } from './curator.js'
import {
  activate,
  activeVersion,
  advance,
  builtInEvaluator,
  PENDING_STATES,
  requireVersion,
  rollBack,
  type SkillState,
  type SkillVersion,
  STORE_PATH,
} from './lifecycle.js'
import { importLegacyDraft } from './lifecycle-drafter.js'
import { draftLabel } from './other-drafts.js'
import { draftingAgentOf, reasonField, tellDrafter } from './outcome.js'
import { namesakesOf, needsForce, refuseIfChanged, servedOf, versionOutlook } from './outlook.js'
import { whichVersion } from './version-commands.js'
import { payloadOf, type VersionPayload, versionText } from './version-payload.js'

type Which = { readonly name: string; readonly version?: number }

export const importDraft = defineCommand({
  name: 'skill_import',
  description: 'Copy a quarantined draft into the store, as a version that is yet to be evaluated.',
  reach: 'person',
  grows: [WITH_SKILLS],
  input: () => ({ name: whichVersion().name }),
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
      ownerId: await draftingAgentOf(outside, name),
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
  grows: [WITH_SKILLS],
  input: whichVersion,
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
      if (!passed)
        await tellOwner(
          scope,
          row,
          `It failed its evaluation, and is rejected. ${findings.join(' ')}`,
        )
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

const stageVersion = defineCommand({
  name: 'skill_stage',
  description: 'Mark an evaluated version as the one to go live.',
  reach: 'person',
  destructive: false,
  input: whichVersion,
  kind: 'write',
  async run(input, scope) {
    const row = await requireCurated(scope, input, ['evaluated'])
    return payloadOf(scope, await advance(scope, row, 'staged'))
  },
  render: versionText,
})

const activateVersion = defineCommand({
  name: 'skill_activate',
  description: 'Serve a staged version, in place of the active one.',
  reach: 'person',
  destructive: true,
  input: () => ({
    ...whichVersion(),
    stamp: z
      .string()
      .optional()
      .describe('From skill_compare: refuse if something else is served by now'),
  }),
  kind: 'write',
  async run(input, scope) {
    const row = await requireCurated(scope, input, ['staged'])
    const namesakes = await namesakesOf(scope.services, row.name)
    const active = await activeVersion(scope.tx, row.name)
    const outlook = versionOutlook(row, namesakes, active)
    refuseIfChanged(row, outlook, input.stamp)

    const answer = await withServed(scope, await activate(scope, row))
    const outcome =
      outlook.effect === 'shadowed' ? 'It is promoted, but shadowed.' : 'It is promoted.'
    await tellOwner(scope, row, `${outcome} ${answer.serving}`)
    if (active && active.owner_id !== row.owner_id)
      await tellOwner(scope, active, `It is replaced by version ${row.version}.`)

    // With a stamp, the caller has seen what would happen.
    const isSurprise = input.stamp === undefined && needsForce(outlook)
    return { ...answer, ...(isSurprise && { warnings: [outlook.summary] }) }
  },
  render: servedText,
})

const rollBackVersion = defineCommand({
  name: 'skill_rollback',
  description: 'Serve again the version that was active before this one.',
  reach: 'person',
  destructive: true,
  input: whichVersion,
  kind: 'write',
  run: (input, scope) => retire(scope, input, 'rolled back', (row) => rollBack(scope, row.name)),
  render: servedText,
})

const archiveVersion = defineCommand({
  name: 'skill_archive',
  description: 'Stop serving the active version.',
  reach: 'person',
  destructive: true,
  input: whichVersion,
  kind: 'write',
  run: (input, scope) => retire(scope, input, 'archived', (row) => advance(scope, row, 'archived')),
  render: servedText,
})

const rejectVersion = defineCommand({
  name: 'skill_reject',
  description: 'Turn down a version that is not live yet.',
  reach: 'person',
  destructive: true,
  input: () => ({ ...whichVersion(), reason: reasonField() }),
  kind: 'write',
  async run({ reason = '', ...which }, scope) {
    const row = await requireCurated(scope, which, PENDING_STATES)
    await tellOwner(scope, row, `It is rejected. ${reason}`)
    return payloadOf(scope, await advance(scope, row, 'rejected', { reason }))
  },
  render: versionText,
})

export const transitions = [
  stageVersion,
  activateVersion,
  rollBackVersion,
  archiveVersion,
  rejectVersion,
] as const

export interface ServedPayload extends VersionPayload {
  /** What agents get under its name after this step. */
  readonly serving: string
}

/** The version that a step applies to, for a caller who may take it. */
function requireCurated(
  { tx, actor }: WriteScope,
  which: Which,
  states: readonly SkillState[],
): Promise<SkillVersion> {
  requireCurator(actor)
  return requireVersion(tx, which, states)
}

/** Takes the active version out of use, and tells its owner. `end` gives the version to answer with. */
async function retire(
  scope: WriteScope,
  which: Which,
  outcome: string,
  end: (active: SkillVersion) => Promise<SkillVersion>,
): Promise<ServedPayload> {
  const row = await requireCurated(scope, which, ['active'])
  const answer = await withServed(scope, await end(row))
  await tellOwner(scope, row, `It is ${outcome}. ${answer.serving}`)
  return answer
}

async function withServed(scope: WriteScope, row: SkillVersion): Promise<ServedPayload> {
  const { name } = row
  const served = servedOf(
    await namesakesOf(scope.services, name),
    await activeVersion(scope.tx, name),
  )
  const serving = served
    ? `Agents are served ${served.source} as ${name}.`
    : `No skill is served as ${name}.`
  return { ...(await payloadOf(scope, row)), serving }
}

function servedText(answer: ServedPayload): string {
  return `${versionText(answer)}\n${answer.serving}`
}

function tellOwner(scope: WriteScope, row: SkillVersion, outcome: string): Promise<void> {
  return tellDrafter(scope, row.owner_id, draftLabel(row), outcome)
}
