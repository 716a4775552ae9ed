import { firstLine, quoted } from '../../core/index.js'
import { type Attempt, Attempts } from './attempts.js'
import { type Change, changesOf } from './changes.js'
import type { Unwritten, WantedItem } from './plan-file.js'
import type { Readers, SourceFile } from './source-file.js'
import { targetOf } from './target.js'

const WHAT: Record<Exclude<Change['kind'], 'remove'>, string> = {
  add: 'It cannot be added',
  move: 'It cannot be moved',
  origin: 'Its link cannot be written',
  blockers: 'Its blockers cannot be written',
  in_order: 'Whether it waits by the order cannot be written',
  text: 'Its text cannot be written',
  done: 'Its box cannot be changed',
  note: 'Whether it is a note cannot be written',
  priority: 'Its priority cannot be written',
  tags: 'Its tags cannot be written',
  hold: 'Its hold cannot be written',
  archived: 'Whether it is archived cannot be written',
}

/** Writes all the changes. If the result does not say what is wanted, halving finds those at fault. */
export async function rewrite(
  services: Readers,
  source: SourceFile,
  wanted: readonly WantedItem[],
): Promise<Attempt & { unwritten: Unwritten[] }> {
  const attempts = new Attempts(services, source, wanted.length)
  const refused = new Map<Change, string>()
  let accepted: readonly Change[] = []
  let best: Attempt = { file: source, indexes: wanted.map(({ from }) => from) }

  /** Gives the reason, if they cannot be written with those that were accepted before. */
  const accept = async (changes: readonly Change[]): Promise<string | undefined> => {
    const result = await attempts.write(() => targetOf(source, wanted, [...accepted, ...changes]))
    if (typeof result === 'string') return result
    accepted = [...accepted, ...changes]
    best = result
    return undefined
  }

  const settle = async (changes: readonly Change[]): Promise<void> => {
    const why = changes.length > 0 ? await accept(changes) : undefined
    if (why === undefined) {
      for (const change of changes) refused.delete(change)
    } else if (changes.length === 1 || attempts.areSpent()) {
      for (const change of changes) if (!refused.has(change)) refused.set(change, why)
    } else {
      await settle(changes.slice(0, changes.length >> 1))
      await settle(changes.slice(changes.length >> 1))
    }
  }

  await settle(changesOf(source.items, wanted))

  for (const change of refused.keys()) {
    if (change.kind !== 'add' && change.kind !== 'text') continue
    if ((await accept([{ ...change, isQuoted: true }])) === undefined) refused.delete(change)
  }

  // A change may have failed only for want of a later one.
  if (accepted.length > 0) await settle([...refused.keys()])

  const unwritten = Array.from(refused, ([change, why]) => report(change, why, source, wanted))
  const lost = wanted.flatMap(({ blockers }, item) =>
    best.indexes[item] !== undefined && blockers.some((one) => best.indexes[one] === undefined)
      ? [{ item, why: `${WHAT.blockers}: one of them is not in the file.` }]
      : [],
  )
  return { ...best, unwritten: [...unwritten, ...lost] }
}

/** An item that could not be removed is no wanted item, so the nearest one above it stands for it. */
function report(
  { kind, item }: Change,
  why: string,
  source: SourceFile,
  wanted: readonly WantedItem[],
): Unwritten {
  if (kind !== 'remove') return { item, why: `${WHAT[kind]}: ${why}` }

  const title = quoted(firstLine(source.items[item]?.values.text ?? ''))
  const above = wanted.findLastIndex(({ from }) => from !== undefined && from < item)
  return { item: Math.max(0, above), why: `${title} cannot be removed: ${why}` }
}
