import { byId, nextChunkSize, type Scope, type Shortcut, Shortlist, unique } from '../core/index.js'
import { longContents } from './contents.js'
import { address, audiencesOf, type Message, messages, PRIVATE, PUBLIC } from './messages.js'
import { type Matches, TopicScan } from './topic-scan.js'

/** Above every id. */
export const NEWEST = Number.MAX_SAFE_INTEGER

interface MessageSearch {
  readonly words: readonly string[]
  readonly before?: number
  /** How many to look at first. */
  readonly count: number
  /** The topics that the caller will keep. */
  readonly fewTopics: Shortcut<number>
  /** Few topics are likely to be kept, so they are listed before the index is asked. */
  readonly isNarrow: boolean
}

/**
 * Messages that hold all the words and are addressed to the caller, newest first, a chunk at a
 * time. Whether the caller may read their topics is not checked here.
 *
 * The text index is quick for a rare word, and reading the topics for a common one. So they take
 * turns, and each goes on from where the other has got to.
 */
export async function* matchingMessages(
  scope: Scope,
  { words, before = NEWEST, count, fewTopics, isNarrow }: MessageSearch,
): AsyncGenerator<Message[]> {
  const shortlist = new Shortlist([fewTopics])
  const waiting = new Map<number, Message>()
  let scan: TopicScan | undefined
  let floor = before

  const settled = (matches: Matches) => {
    floor = Math.min(floor, matches.floor)
    for (const message of matches.found) waiting.set(message.id, message)
    const sure = [...waiting.values()].filter(({ id }) => id >= floor)
    for (const { id } of sure) waiting.delete(id)
    return sure.sort((a, b) => b.id - a.id)
  }

  for (let [limit, walked] = [count, 0]; floor > 0; limit = nextChunkSize(limit)) {
    const topicIds = !scan && (isNarrow || walked > 0) ? await shortlist.after(walked) : undefined
    if (topicIds) scan = await TopicScan.of(scope, topicIds, words)

    if (scan) yield settled(await scan.read(floor, limit))
    if (floor > 0) yield settled(await indexedMatches(scope, words, floor, limit))
    walked += limit
  }
}

/** Those for the caller among the next `limit` messages that the text index finds below an id. */
export async function indexedMatches(
  { tx, actor }: Scope,
  words: readonly string[],
  before: number,
  limit: number,
): Promise<Matches> {
  const search = { words, after: before, descending: true, limit }
  const [heads, rests] = await Promise.all([
    messages.search(tx, { where: { kind: [PUBLIC, PRIVATE] }, ...search }),
    longContents.search(tx, search),
  ])
  const byHead = byId(heads)
  const ids = unique([...byHead.keys(), ...rests.map(({ id }) => id)])
    .sort((a, b) => b - a)
    .slice(0, limit)

  const others = await messages.get(
    tx,
    ids.filter((id) => !byHead.has(id)),
  )
  const addressed = await address(tx, [...ids.flatMap((id) => byHead.get(id) ?? []), ...others])
  const mine = audiencesOf(actor, false)
  return {
    found: addressed
      .filter(({ audiences }) => audiences.some((audience) => mine.includes(audience)))
      .map(({ message }) => message),
    floor: ids[limit - 1] ?? 0,
  }
}
