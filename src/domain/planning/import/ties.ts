import { PleachError } from '../../../ports/index.js'
import { groupBy, present, quoted, unique } from '../../core/index.js'
import {
  addWeight,
  awaitedBy,
  BLANK,
  type Creative,
  isLink,
  mirrorOf,
  progressOf,
  titleOf,
  weightOf,
} from '../../tree/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { type Annotation, badAnnotation } from './annotation.js'

// Blockers and links tie the seeds of one document together. Until they are inserted, a tie names
// a seed by its number in the order of the document, from 1.

const LONGEST_PATH_SHOWN = 10
const NOT_INSERTED = {
  ...BLANK,
  path: '/',
  position: 0,
  owner_id: 0,
  created_by: 0,
  created_at: 0,
  updated_at: 0,
}

/** Puts the annotations' blockers and links on the seeds, and refuses those that cannot hold. */
export function tieSeeds(seeds: readonly Seed[], annotations: ReadonlyMap<Seed, Annotation>): void {
  if (![...annotations.values()].some(({ id, link, blocked_by }) => id ?? link ?? blocked_by))
    return

  const all = flatten(seeds).map(({ seed }) => seed)
  const numberOf = numbering(all, annotations)
  for (const [seed, { link, blocked_by }] of annotations) {
    const ids = blocked_by?.filter((name) => typeof name === 'number')
    if (ids) seed.fields.blocked_by = unique(ids).map((id) => numberOf(id, seed))
    if (link !== undefined) seed.fields.origin_id = numberOf(link, seed)
  }

  const rows = rowsOf(seeds)
  const rowAt = (number: number) => present(rows[number - 1], 'tied seed')
  // A link shows its origin's progress, which may itself come through other links.
  for (const row of inOrderOfFinish(rows)) {
    if (isLink(row)) {
      const seed = present(all[row.id - 1], 'link seed')
      const mirror = mirrorOf(rowAt(row.origin_id))
      Object.assign(row, mirror)
      Object.assign(seed.fields, mirror)
      seed.description = ''
    } else {
      row.progress = progressOf(row)
    }
    const weight = weightOf(row)
    if (weight) addWeight(rowAt(row.parent_id), weight, 1)
  }
}

/** Turns the ties' numbers into the ids that their seeds were given. */
export function tieInserted(inserted: ReadonlyMap<Seed, Creative>): void {
  const rows = [...inserted.values()]
  const idOf = (number: number) => present(rows[number - 1], 'tied Creative').id
  for (const row of rows) {
    if (row.blocked_by.length > 0) row.blocked_by = row.blocked_by.map(idOf)
    if (isLink(row)) row.origin_id = idOf(row.origin_id)
  }
}

function numbering(
  all: readonly Seed[],
  annotations: ReadonlyMap<Seed, Annotation>,
): (id: number, user: Seed) => number {
  const numbers = new Map<number, number>()
  all.forEach((seed, index) => {
    const { id, link, archived: _, ...others } = annotations.get(seed) ?? {}
    const refuse = (fault: string) => badAnnotation(titleOf(seed.description), fault)
    const hasContent =
      seed.children.length > 0 || seed.description.includes('\n') || 'own_progress' in seed.fields
    if (link !== undefined && (id !== undefined || hasContent || Object.keys(others).length > 0))
      throw refuse('makes a link, which can have no id, checkbox, state, body or children')
    if (id === undefined) return
    if (numbers.has(id)) throw refuse(`has the id ${id}, which an earlier item has too`)
    numbers.set(id, index + 1)
  })

  return (id, user) => {
    const number = numbers.get(id)
    if (number !== undefined) return number
    throw badAnnotation(titleOf(user.description), `names the id ${id}, which no item here has`)
  }
}

/** The rows that the seeds would be, with their numbers for ids. */
export function rowsOf(seeds: readonly Seed[]): Creative[] {
  const latestAt = [0]
  return flatten(seeds).map(({ seed, depth }, index) => {
    const id = (latestAt[depth] = index + 1)
    const title = titleOf(seed.description)
    return { ...NOT_INSERTED, ...seed.fields, id, title, parent_id: latestAt[depth - 1] ?? 0 }
  })
}

/** Each row after all that it waits for. The search keeps its own stack, as a chain may be long. */
function inOrderOfFinish(rows: readonly Creative[]): Creative[] {
  const children = groupBy(rows, (row) => row.parent_id)
  const rowOf = (moment: number) => present(rows[Math.abs(moment) - 1], 'awaited seed')
  const stepTo = (moment: number) => ({
    moment,
    awaited: awaitedBy(moment, rowOf(moment), children.get(moment)?.map(({ id }) => id) ?? []),
  })

  const order: Creative[] = []
  const isPassed = new Map<number, boolean>()
  const trail = [{ moment: 0, awaited: rows.map(({ id }) => id) }]
  for (let step = trail.at(-1); step; step = trail.at(-1)) {
    const next = step.awaited.pop()
    if (next === undefined) {
      isPassed.set(step.moment, true)
      if (step.moment > 0) order.push(rowOf(step.moment))
      trail.pop()
    } else if (!isPassed.has(next)) {
      isPassed.set(next, false)
      trail.push(stepTo(next))
    } else if (!isPassed.get(next)) {
      const circle = trail.slice(trail.findIndex(({ moment }) => moment === next))
      throw deadlock(unique(circle.map(({ moment }) => rowOf(moment))))
    }
  }
  return order
}

function deadlock(circle: readonly Creative[]): PleachError {
  const titles = circle.slice(0, LONGEST_PATH_SHOWN).map(({ title }) => quoted(title))
  const path = [...titles, ...(circle.length > titles.length ? ['…'] : []), titles[0]]
  return new PleachError(
    'conflict',
    `${titles[0]} could never be done: it would wait for itself, in the cycle ${path.join(' → ')}. ` +
      'Take one blocked_by or link out of the document.',
  )
}
