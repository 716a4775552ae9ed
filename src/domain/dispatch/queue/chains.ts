import type { Reader } from '../../../ports/index.js'
import { actors, OWNER_ID } from '../../access/index.js'
import {
  boolean,
  type Cause,
  defineTable,
  formatNumber,
  integer,
  type Limit,
  LIMITS,
  text,
  type WriteScope,
} from '../../core/index.js'
import { leaveNotice, notify, PUBLIC } from '../../topics/index.js'

const { chainDepth, chainTotal } = LIMITS

/** Most chains end with their first turn or run, so one gets its row only with the second. */
export const chains = defineTable('chains', {
  columns: { name: text, started: integer, is_announced: boolean },
  unique: { name: ['name'] },
})

export interface Admission {
  /** To store with the turn or run. */
  readonly cause: Cause
  /** Missing if it may start. */
  readonly refusal?: Refusal
}

interface Refusal {
  readonly reason: string
  /** A later one of the same chain gets no notice. */
  readonly isFirst: boolean
}

/** Where the message or completion that would have started something can be seen. */
export interface Place {
  readonly topic_id: number
  readonly audiences?: readonly number[]
}

/** Decides whether a turn or run may start. One that is in no chain begins its own. */
export async function admit(
  { tx, services }: WriteScope,
  { chain, hops }: Cause,
): Promise<Admission> {
  const name = chain || services.random.token()
  const cause = { chain: name, hops }
  if (chain === '' && hops < chainDepth.max) return { cause }

  const { id, started, is_announced } =
    (await chains.first(tx, { index: 'name', equal: [name] })) ??
    (await chains.insertOne(tx, { name, started: 1, is_announced: false }))
  if (isWithinLimits(hops, started)) {
    await chains.update(tx, [{ id, started: started + 1 }])
    return { cause }
  }

  if (!is_announced) await chains.update(tx, [{ id, is_announced: true }])
  const reason = reasonFor(hops < chainDepth.max ? chainTotal : chainDepth)
  return { cause, refusal: { reason, isFirst: !is_announced } }
}

/** Whether a start would be refused, and its chain has had its notice. It counts nothing. */
export async function isCutOff(tx: Reader, { chain, hops }: Cause): Promise<boolean> {
  const row = await chains.first(tx, { index: 'name', equal: [chain] })
  return row !== undefined && row.is_announced && !isWithinLimits(hops, row.started)
}

/** The notice goes to the place if a person can read it there, and otherwise to an inbox. */
export async function announceEnd(scope: WriteScope, what: string, place?: Place): Promise<void> {
  const { tx, actor } = scope
  const notice = `${what} Further refusals in this chain get no notice. To go on, a person posts, completes, drops or runs it again, which begins a new chain.`
  if (place && (await reachesPerson(tx, place))) return leaveNotice(scope, place, notice)

  const reader = actor.kind === 'person' ? actor : await actors.getKnown(tx, OWNER_ID)
  await notify(scope, [reader], notice)
}

function isWithinLimits(hops: number, started: number): boolean {
  return hops < chainDepth.max && started < chainTotal.max
}

function reasonFor(limit: Limit): string {
  const max = formatNumber(limit.max)
  const reached =
    limit === chainDepth
      ? `depth limit of ${max} hops`
      : `total limit of ${max} turns and runs from one cause`
  return `Its chain reached the ${reached}, so it may be a loop that starts itself.`
}

async function reachesPerson(tx: Reader, { audiences = [PUBLIC] }: Place): Promise<boolean> {
  if (audiences.includes(PUBLIC)) return true
  return (await actors.get(tx, audiences)).some(({ kind }) => kind === 'person')
}
