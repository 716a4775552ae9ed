import { actorsById, isTrashed } from '../access/index.js'
import { type EventKind, isoTime, type LoggedEvent, type Scope, unique } from '../core/index.js'
import { visibleEvents } from '../events/index.js'
import { creatives, isLink, see, seeTrashed } from '../tree/index.js'
import type { Deed, Teller } from './deed.js'
import { tellAdditions } from './tellers/additions.js'
import { tellApprovals } from './tellers/approvals.js'
import { tellAttempts } from './tellers/attempts.js'
import { tellEdits } from './tellers/edits.js'
import { tellMessages, tellTopics } from './tellers/talk.js'
import { tellTeam } from './tellers/team.js'

/** Of the deeds of one event, those of an earlier teller count as the newer. */
const TELLERS: readonly Teller[] = [
  tellEdits,
  tellAdditions,
  tellAttempts,
  tellMessages,
  tellTopics,
  tellApprovals,
  tellTeam,
]

/** What deeds are grouped by. */
export interface Subject {
  /** Null for what is about no task. */
  readonly id: number | null
  readonly title: string
  /** It is in the trash. */
  readonly deleted?: true
}

export interface PlacedDeed {
  readonly subject: Subject
  readonly deed: Deed
}

/** The trash shows what is in it, but not what was said or done there. */
const TOLD_IN_TRASH = ['creative.created', 'creative.deleted', 'creative.undeleted']

const WORKSPACE: Subject = { id: null, title: 'The workspace' }

/** The deeds in these events whose tasks the caller may read now. Both are newest first. */
export async function tell(
  scope: Scope,
  kinds: readonly EventKind[],
  logged: readonly LoggedEvent[],
  under: number | undefined,
): Promise<PlacedDeed[]> {
  const stretch = { events: await visibleEvents(scope, kinds, logged, under), under }
  const told = (await Promise.all(TELLERS.map((teller) => teller(scope, stretch))))
    .flat()
    .sort((a, b) => b.event.id - a.event.id)
  const [subjects, actors] = await Promise.all([
    loadSubjects(scope, unique(told.map(({ creative_id }) => creative_id))),
    actorsById(
      scope.tx,
      told.map(({ actor_id }) => actor_id),
    ),
  ])

  return told.flatMap(({ event, creative_id, actor_id, words, ...rest }) => {
    const subject = creative_id === 0 ? WORKSPACE : subjects.get(creative_id)
    const actor = actors.get(actor_id)?.name ?? null
    const text = actor === null ? words : `${actor} ${words}`
    const deed = { seq: event.id, at: isoTime(event.at), actor, text, ...rest }
    return subject && (!subject.deleted || TOLD_IN_TRASH.includes(event.type))
      ? { subject, deed }
      : []
  })
}

async function loadSubjects(scope: Scope, ids: readonly number[]): Promise<Map<number, Subject>> {
  const rows = await creatives.get(scope.tx, ids.filter(Boolean))
  const [inTree, inTrash] = await Promise.all([
    see(scope, rows),
    seeTrashed(
      scope,
      rows.filter((row) => isTrashed(row) && !isLink(row)),
    ),
  ])
  return new Map<number, Subject>([
    ...inTree.map(({ node: { id }, content: { title } }) => [id, { id, title }] as const),
    ...inTrash.map(({ creative: { id, title } }) => [id, { id, title, deleted: true }] as const),
  ])
}
