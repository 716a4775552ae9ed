import { holdsWords, nextChunkSize, type Scope } from '../core/index.js'
import { loadContents } from './contents.js'
import { audiencesOf, type Message, messages, newestOf, parties, PUBLIC } from './messages.js'
import { type Total, totalsOf } from './totals.js'

/** Topics with no more messages than this are read whole, many in one call. */
const QUIET = 20
const FIRST_STEP = 4

export interface Matches {
  readonly found: Message[]
  /** All from this id up has been looked at. 0 at the end. */
  readonly floor: number
}

/** The messages of one audience in one topic. */
interface Thread {
  readonly counter: Total
  /** No unread message has a higher id. 0 when all are read. */
  top: number
  /** How many to read next. */
  step: number
}

/** Looks for words by reading the caller's messages in some topics, the newest first. */
export class TopicScan {
  private constructor(
    private readonly scope: Scope,
    private readonly holds: (text: string) => boolean,
    private threads: Thread[],
  ) {}

  static async of(
    scope: Scope,
    topicIds: readonly number[],
    words: readonly string[],
  ): Promise<TopicScan> {
    const counters = await totalsOf(scope.tx, topicIds, audiencesOf(scope.actor, false))
    const threads = [...counters.values()]
      .flat()
      .map((counter) => ({ counter, top: counter.recent_ids[0] ?? 0, step: FIRST_STEP }))
    return new TopicScan(scope, holdsWords(words), threads)
  }

  get isDone(): boolean {
    return this.threads.every(({ top }) => top === 0)
  }

  /** Reads about `size` more of those below an id. Some that it finds may lie below its floor. */
  async read(before: number, size: number): Promise<Matches> {
    for (const thread of this.threads) thread.top = Math.min(thread.top, before - 1)
    this.threads = this.threads.filter(({ top }) => top > 0).sort((a, b) => b.top - a.top)

    const due: Thread[] = []
    let room = size
    for (const thread of this.threads) {
      if (room <= 0) break
      thread.step = Math.max(thread.step, Math.ceil(size / this.threads.length))
      room -= isQuiet(thread) ? thread.counter.count : thread.step
      due.push(thread)
    }

    const stretches = await Promise.all([
      this.readWhole(due.filter(isQuiet)),
      ...due.filter((thread) => !isQuiet(thread)).map((thread) => this.readStep(thread)),
    ])
    const rows = stretches.flat().filter(({ id }) => id < before)
    const contentOf = await loadContents(
      this.scope.tx,
      rows.filter(({ head }) => !this.holds(head)),
    )
    const top = this.threads.reduce((highest, thread) => Math.max(highest, thread.top), 0)
    return { found: rows.filter((row) => this.holds(contentOf(row))), floor: top && top + 1 }
  }

  /** Reads no more of these topics. */
  drop(isSettled: (topicId: number) => boolean): void {
    this.threads = this.threads.filter(({ counter }) => !isSettled(counter.topic_id))
  }

  private async readStep(thread: Thread): Promise<Message[]> {
    const rows = await newestOf(this.scope.tx, thread.counter, thread.top, thread.step)
    thread.top = (rows[thread.step - 1]?.id ?? 1) - 1
    thread.step = nextChunkSize(thread.step)
    return rows
  }

  private async readWhole(threads: readonly Thread[]): Promise<Message[]> {
    const { tx, actor } = this.scope
    const allOf = (audience: number) => ({
      index: 'topic' as const,
      equal: [
        threads.flatMap(({ counter }) => (counter.audience === audience ? counter.topic_id : [])),
        audience,
      ],
    })
    const [open, own] = await Promise.all([
      messages.find(tx, allOf(PUBLIC)),
      parties.find(tx, allOf(actor.id)),
    ])
    for (const thread of threads) thread.top = 0

    const ownIds = own.map((party) => party.message_id)
    return [...open, ...(await messages.get(tx, ownIds))]
  }
}

function isQuiet({ counter }: Thread): boolean {
  return counter.count <= QUIET
}
