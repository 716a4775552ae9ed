import { actors, OWNER_ID } from '../actors/actors.js'
import type { Reader } from '../../ports/index.js'
import type { Cause } from '../commands/cause.js'
import { type Limit, LIMITS } from '../commands/limits.js'
import type { Scope, WriteScope } from '../commands/scope.js'
import { formatNumber } from '../text/words.js'
import { PUBLIC } from '../topics/messages.js'
import { leaveNotice, notify } from '../topics/posting.js'
import { runs } from './run-table.js'
import { turns } from './tasks.js'

// A chain has no row of its own: it is the tasks and runs that bear its name. The first start that
// a limit refuses is kept too, past the last hop, which is how later ones know of its notice.

const { chainDepth, chainTotal } = LIMITS

export interface Admission {
  /** To store with the task or run. */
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
export async function admit({ tx, services }: Scope, { chain, hops }: Cause): Promise<Admission> {
  const name = chain || services.random.token()
  const limit = await limitReached(tx, { chain, hops })
  if (!limit) return { cause: { chain: name, hops } }

  return {
    cause: { chain: name, hops: chainDepth.max },
    refusal: {
      reason: reasonFor(limit),
      isFirst: (await countOf(tx, name, { gte: [chainDepth.max] })) === 0,
    },
  }
}

/** The notice goes to the place if a person can read it there, and otherwise to an inbox. */
export async function announceEnd(scope: WriteScope, what: string, place?: Place): Promise<void> {
  const { tx, actor } = scope
  const notice = `${what} Other starts that this chain is refused get no notice. To go on, a person posts, completes, drops or runs it again, which begins a new chain.`
  if (place && (await reachesPerson(tx, place))) return leaveNotice(scope, place, notice)

  const reader = actor.kind === 'person' ? actor : await actors.getKnown(tx, OWNER_ID)
  await notify(scope, [reader], notice)
}

async function limitReached(tx: Reader, { chain, hops }: Cause): Promise<Limit | undefined> {
  if (hops >= chainDepth.max) return chainDepth
  if (chain === '') return undefined

  const started = await countOf(tx, chain, { lt: [chainDepth.max] })
  return started >= chainTotal.max ? chainTotal : undefined
}

async function countOf(
  tx: Reader,
  chain: string,
  hops: { lt: [number] } | { gte: [number] },
): Promise<number> {
  const range = { index: 'chain', equal: [chain], ...hops } as const
  return (await turns.count(tx, range)) + (await runs.count(tx, range))
}

function reasonFor(limit: Limit): string {
  const max = formatNumber(limit.max)
  const reached =
    limit === chainDepth
      ? `depth limit of ${max} hops`
      : `total limit of ${max} turns and runs from one cause`
  return `Its chain reached the ${reached}, so it may be a loop that triggers itself.`
}

async function reachesPerson(tx: Reader, { audiences = [PUBLIC] }: Place): Promise<boolean> {
  if (audiences.includes(PUBLIC)) return true
  return (await actors.get(tx, audiences)).some(({ kind }) => kind === 'person')
}
