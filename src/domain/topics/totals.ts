import type { Reader, Writer } from '../../ports/index.js'
import {
  defineTable,
  groupBy,
  integer,
  json,
  type RowOf,
  splitTime,
  unique,
} from '../core/index.js'
import { type Addressed, newestOf } from './messages.js'

/** How many of its newest messages a counter remembers. */
export const RECENT = 3

/** A counter for each topic and audience, so that no total is ever counted out of the messages. */
export const totals = defineTable('topic_totals', {
  columns: {
    topic_id: integer,
    audience: integer,
    count: integer,
    chars: integer,
    /** The highest that was ever given here. It stays when that message leaves. */
    arrival: integer,
    /** Newest first. */
    recent_ids: json<readonly number[]>(),
    /** See `splitTime`, and read them with `newestAt`. */
    newest_at: integer,
    newest_rest: integer,
  },
  indexes: { activity: ['audience', 'newest_at'] },
  unique: { topic: ['topic_id', 'audience'] },
})

export type Total = RowOf<typeof totals>

/** The counters of the audiences, by topic. */
export async function totalsOf(
  tx: Reader,
  topicIds: readonly number[],
  audiences: readonly number[],
): Promise<Map<number, Total[]>> {
  const rows = await totals.find(tx, { index: 'topic', equal: [topicIds, audiences] })
  return groupBy(rows, (total) => total.topic_id)
}

export interface Sum {
  readonly count: number
  readonly chars: number
  readonly arrival: number
  readonly newestId: number | null
  readonly newestAt: number | null
}

export function sumOf(counters: readonly Total[] = []): Sum {
  const [newest] = counters
    .filter((total) => total.count > 0)
    .sort((a, b) => newestId(b) - newestId(a))
  return {
    count: counters.reduce((sum, total) => sum + total.count, 0),
    chars: counters.reduce((sum, total) => sum + total.chars, 0),
    arrival: Math.max(0, ...counters.map((total) => total.arrival)),
    newestId: newest ? newestId(newest) : null,
    newestAt: newest ? newestAt(newest) : null,
  }
}

function newestId(total: Total): number {
  return total.recent_ids[0] ?? 0
}

export type Counter = Omit<Total, 'id'> & { id?: number }

export function noCount(topic_id: number, audience: number): Counter {
  const newest = { recent_ids: [], newest_at: 0, newest_rest: 0 }
  return { topic_id, audience, count: 0, chars: 0, arrival: 0, ...newest }
}

export function newestAt(counter: Counter): number {
  return counter.newest_at + counter.newest_rest
}

function setNewestAt(counter: Counter, time: number): void {
  const { base, rest } = splitTime(time, counter.newest_at)
  counter.newest_at = base
  counter.newest_rest = rest
}

/** The counters of some topics, while messages come and go in them. */
export class Ledger {
  private readonly touched = new Set<Counter>()
  private readonly lostRecent = new Set<Counter>()
  private readonly arrivals = new Map<number, number>()

  private constructor(
    private readonly tx: Writer,
    private readonly counters: Map<number, Counter[]>,
  ) {}

  static async open(tx: Writer, topicIds: readonly number[]): Promise<Ledger> {
    const rows = await totals.find(tx, { index: 'topic', equal: [unique(topicIds)] })
    return new Ledger(
      tx,
      groupBy(rows, (total) => total.topic_id),
    )
  }

  nextArrival(topicId: number): number {
    const counters = this.counters.get(topicId) ?? []
    const last =
      this.arrivals.get(topicId) ?? Math.max(0, ...counters.map((total) => total.arrival))
    this.arrivals.set(topicId, last + 1)
    return last + 1
  }

  add(addressed: Addressed): void {
    const { id, length, arrival, created_at } = addressed.message
    for (const counter of this.countersOf(addressed)) {
      counter.count += 1
      counter.chars += length
      counter.arrival = Math.max(counter.arrival, arrival)
      counter.recent_ids = [id, ...counter.recent_ids].sort((a, b) => b - a).slice(0, RECENT)
      if (counter.recent_ids[0] === id) setNewestAt(counter, created_at)
    }
  }

  remove(addressed: Addressed): void {
    for (const counter of this.countersOf(addressed)) {
      counter.count -= 1
      counter.chars -= addressed.message.length
      if (counter.recent_ids.includes(addressed.message.id)) this.lostRecent.add(counter)
    }
  }

  resize(addressed: Addressed, length: number): void {
    for (const counter of this.countersOf(addressed))
      counter.chars += length - addressed.message.length
  }

  /** Call it after the messages themselves were written. */
  async save(): Promise<void> {
    for (const counter of this.lostRecent) {
      const recent = await newestOf(this.tx, counter, undefined, RECENT)
      counter.recent_ids = recent.map((message) => message.id)
      setNewestAt(counter, recent[0]?.created_at ?? 0)
    }

    const touched = [...this.touched]
    const changes = touched.flatMap(
      ({ id, count, chars, arrival, recent_ids, newest_at, newest_rest }) =>
        id === undefined ? [] : { id, count, chars, arrival, recent_ids, newest_at, newest_rest },
    )
    await totals.update(this.tx, changes)
    await totals.insertLater(
      this.tx,
      touched.filter((counter) => counter.id === undefined),
    )
  }

  private countersOf({ message: { topic_id }, audiences }: Addressed): Counter[] {
    const known = this.counters.get(topic_id) ?? []
    this.counters.set(topic_id, known)

    return audiences.map((audience) => {
      let counter = known.find((total) => total.audience === audience)
      if (!counter) {
        counter = noCount(topic_id, audience)
        known.push(counter)
      }
      this.touched.add(counter)
      return counter
    })
  }
}
