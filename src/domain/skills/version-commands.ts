import * as z from 'zod'
import { defineCommand, field, RANGES, type Scope, step } from '../core/index.js'
import { WITH_SKILLS, discoverAll } from './catalog.js'
import { outlookOfVersion } from './compare-command.js'
import { requireDraftReader } from './curator.js'
import { revealInvisible } from './injection.js'
import {
  PENDING_STATES,
  requireVersion,
  SKILL_STATES,
  type SkillVersion,
  skillVersions,
  versionsIn,
} from './lifecycle.js'
import { likenessOf } from './review-commands.js'
import { payloadOf, payloadsOf, versionText } from './version-payload.js'

const PAGE = RANGES.pageRows.usual

export const whichVersion = () => ({
  name: field.line('The skill'),
  version: z
    .int()
    .min(1)
    .optional()
    .describe('The newest that is ready for this step, unless given'),
})

export const listVersions = defineCommand({
  name: 'skill_versions',
  description:
    'List the versions of skills in the store, newest first, with who took each step and when.',
  group: 'skills',
  reach: 'unlisted',
  input: () => ({
    name: field.line('Only of this skill').optional(),
    pending: field.flag('Only those on their way to being active').optional(),
    before: field.id(`From the next step of a list, which holds ${PAGE}`).optional(),
  }),
  kind: 'read',
  async run({ name, pending, before = Number.MAX_SAFE_INTEGER }, scope) {
    requireDraftReader(scope.actor)
    const rows = pending
      ? await pendingVersions(scope, name, before)
      : await newestVersions(scope, name, before)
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
  grows: [WITH_SKILLS],
  input: whichVersion,
  kind: 'outside',
  readOnly: true,
  async run(input, outside) {
    const [row, payload] = await outside.read(async (scope) => {
      requireDraftReader(scope.actor)
      const found = await requireVersion(scope.tx, input, SKILL_STATES)
      return [found, await payloadOf(scope, found)] as const
    })
    const others = (await discoverAll(outside)).skills.filter(({ name }) => name !== row.name)
    const isPending = PENDING_STATES.some((state) => state === row.state)
    const outlook = isPending ? await outlookOfVersion(outside, row) : undefined
    return {
      ...payload,
      body: revealInvisible(row.body),
      ...likenessOf(row.description, others),
      ...(outlook?.served && { warnings: [`If it is promoted: ${outlook.summary}`] }),
    }
  },
  render: (answer) => `${versionText(answer)}\n\n${answer.body}`,
})

// `before` is a version where there is a name, and otherwise the id of a row.

function newestVersions(
  { tx }: Scope,
  name: string | undefined,
  before: number,
): Promise<SkillVersion[]> {
  const range =
    name === undefined ? ({ index: 'id' } as const) : ({ index: 'name', equal: [name] } as const)
  return skillVersions.find(tx, { ...range, lt: [before], descending: true, limit: PAGE + 1 })
}

async function pendingVersions(
  { tx }: Scope,
  name: string | undefined,
  before: number,
): Promise<SkillVersion[]> {
  const newest = { descending: true, limit: PAGE + 1 }
  if (name === undefined) return versionsIn(tx, PENDING_STATES, { ...newest, lt: [before] })

  const from = await skillVersions.first(tx, {
    index: 'name',
    equal: [name],
    lt: [before],
    descending: true,
  })
  return from ? versionsIn(tx, PENDING_STATES, { ...newest, name, lte: [from.id] }) : []
}
