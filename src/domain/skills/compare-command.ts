import * as z from 'zod'
import { defineCommand, field, type OutsideScope } from '../core/index.js'
import { requireDraftReaderOf } from './curator.js'
import { revealInvisible } from './injection.js'
import { activeVersion, PENDING_STATES, requireVersion, type SkillVersion } from './lifecycle.js'
import { validSkillName } from './names.js'
import { draftLabel, draftsLike, type WaitingDraft } from './other-drafts.js'
import {
  namesakesOf,
  needsForce,
  type Outlook,
  quarantineOutlook,
  servedOf,
  stampOf,
  versionOutlook,
} from './outlook.js'
import { vetCandidate } from './quarantine.js'
import { WITH_SKILLS } from './catalog.js'

const DRAFTS_NAMED = 20
const DRAFTS_WITH_TEXT = 3

export const compareDraft = defineCommand({
  name: 'skill_compare',
  description:
    'Say what would be served if a draft were promoted. It gives the text of the skill that has ' +
    'its name, and the other drafts that have its name or are like it.',
  reach: 'person',
  grows: [WITH_SKILLS],
  input: () => ({
    name: field.line('The draft'),
    version: z
      .int()
      .min(1)
      .optional()
      .describe('Unless given, the draft in quarantine, or else the newest that waits'),
  }),
  kind: 'outside',
  readOnly: true,
  async run(input, outside) {
    await requireDraftReaderOf(outside)
    const { draft, outlook } = await foresee(outside, input)
    const { effect, summary, served } = outlook
    const others = await draftsLike(outside, draft)
    return {
      name: draft.name,
      version: draft.version,
      text: textOf(draft),
      effect,
      summary,
      needs_force: needsForce(outlook),
      stamp: stampOf(outlook),
      served: served && { source: served.source, text: textOf(served) },
      other_draft_count: others.length,
      other_drafts: others.slice(0, DRAFTS_NAMED).map((other, at) => ({
        name: other.name,
        version: other.version,
        ...(at < DRAFTS_WITH_TEXT && { text: textOf(other) }),
      })),
    }
  },
  render: ({ text, summary, served, other_drafts }) =>
    revealInvisible(
      [
        `The draft:\n${text}`,
        ...(served ? [`Served now, from ${served.source}:\n${served.text}`] : []),
        ...other_drafts.map((other) => `Also waiting: ${draftLabel(other)}`),
        summary,
      ].join('\n\n'),
    ),
})

export async function outlookOfVersion(outside: OutsideScope, row: SkillVersion): Promise<Outlook> {
  const active = await outside.read(({ tx }) => activeVersion(tx, row.name))
  return versionOutlook(row, await namesakesOf(outside.services, row.name), active)
}

async function foresee(
  outside: OutsideScope,
  which: { name: string; version?: number },
): Promise<{ draft: WaitingDraft; outlook: Outlook }> {
  const { services } = outside
  const { name, version } = which
  const mayBeHeld = version === undefined && validSkillName(name)
  const candidate = mayBeHeld ? await services.skills.quarantine?.read(name) : undefined
  if (!candidate) {
    const draft = await outside.read(({ tx }) => requireVersion(tx, which, PENDING_STATES))
    return { draft, outlook: await outlookOfVersion(outside, draft) }
  }

  const active = await outside.read(({ tx }) => activeVersion(tx, name))
  return {
    draft: vetCandidate(name, candidate, await services.yaml.reader()),
    outlook: quarantineOutlook(name, servedOf(await namesakesOf(services, name), active)),
  }
}

/** The same form for both kinds of skill, so that only what an agent would read can differ. */
function textOf({ description, body }: { description: string; body: string }): string {
  return `${description}\n\n${body.replaceAll('\r\n', '\n').replace(/^\n+/, '').trimEnd()}`
}
