import { allows } from '../access/index.js'
import {
  type Actor,
  type AttentionPage,
  firstById,
  ifFewer,
  inOrder,
  type Scope,
  takeFirst,
} from '../core/index.js'
import { fewTopicIds, type SeenTopic, seeTopics } from '../topics/index.js'
import { loadArchivers } from '../tree/index.js'
import { isOpen, OPEN, type Question, questions } from './questions.js'

export interface Answerable {
  readonly question: Question
  /** Missing where the caller started the run that asks, and may not read the topic. */
  readonly place?: SeenTopic
}

/** Whoever may post where a question was asked may answer it, without seeing the run that asks. */
export async function answerable(scope: Scope, rows: readonly Question[]): Promise<Answerable[]> {
  const { tx, actor } = scope
  if (rows.length === 0) return []

  const seen = await seeTopics(
    scope,
    rows.map((row) => row.topic_id),
  )
  const archiverOf = await loadArchivers(
    tx,
    Array.from(seen.values(), ({ creative }) => creative),
  )
  return rows.filter(isOpen).flatMap((question) => {
    const place = seen.get(question.topic_id)
    const mayPost = place !== undefined && allows(place.level, 'feedback')
    const mayAnswer =
      question.run_id === 0
        ? mayPost && !archiverOf(place.creative)
        : mayPost || maySeeRun(actor, question)
    return mayAnswer ? { question, place } : []
  })
}

export function maySeeRun(actor: Actor, { run_id, asker_id }: Question): boolean {
  return run_id !== 0 && (actor.operator || asker_id === actor.id)
}

/** The open questions that a person may answer, in the order of their own ids or of their runs'. */
export function listAnswerable(
  scope: Scope,
  { after, limit }: AttentionPage,
  { by = 'id', withRuns = true }: { by?: 'id' | 'run_id'; withRuns?: boolean } = {},
): Promise<Answerable[]> {
  const range =
    by === 'id' ? ({ index: 'open', equal: [OPEN] } as const) : ({ index: 'run' } as const)
  const all = inOrder<Pick<Question, 'id' | 'run_id'>, Question, Answerable>({
    stretch: (last, most) =>
      questions.find(scope.tx, { ...range, gt: [last?.[by] ?? 0], limit: most }),
    compare: (a, b) => a[by] - b[by],
    keep: (rows) => answerable(scope, withRuns ? rows : rows.filter((row) => row.run_id === 0)),
    after: { id: after, run_id: after },
    count: limit,
    shortcuts: scope.actor.operator ? [] : [(most) => askedInReach(scope, most)],
  })
  return takeFirst(all, limit)
}

/** The questions in a guest's topics, and those of the runs that it started. */
async function askedInReach(scope: Scope, most: number): Promise<Question[] | undefined> {
  const { tx, actor } = scope
  const topicIds = await fewTopicIds(scope, { sessionIds: async () => [] }, most)
  if (!topicIds) return undefined

  const found = await Promise.all([
    questions.find(tx, { index: 'topic', equal: [topicIds], limit: most }),
    questions.find(tx, { index: 'asker', equal: [actor.id], limit: most }),
  ])
  return ifFewer(firstById(found), most)
}
