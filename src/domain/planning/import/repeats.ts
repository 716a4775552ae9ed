import { quoted, type Scope, splitWords, unique } from '../../core/index.js'
import { descriptions, seeIds, titleOf } from '../../tree/index.js'
import type { Seed } from '../edit/seeds.js'

const SAMPLE = 6
const ROWS_PER_SEARCH = 10

/** A plan has no ids to be known by, so this looks for the titles of a few of its tasks. */
export async function planRepeats(scope: Scope, seeds: readonly Seed[]): Promise<string[]> {
  const titles = sampleTitles(seeds)
  const ids: number[] = []
  for (const title of titles) {
    const search = { words: splitWords(title), descending: true, limit: ROWS_PER_SEARCH }
    const found = await descriptions.search(scope.tx, search)
    ids.push(...found.filter(({ text }) => titleOf(text) === title).map(({ id }) => id))
  }

  const present = [...(await seeIds(scope, ids)).values()].map(({ content }) => content)
  const [example] = present
  if (!example || unique(present.map(({ title }) => title)).length * 2 <= titles.length) return []
  return [
    `The tree has tasks of this plan already, such as [${example.id}] ${quoted(example.title)}. An import adds all of a plan, so it repeats them.`,
  ]
}

/** From all over the plan. A title without a word of three characters would match too much. */
function sampleTitles(seeds: readonly Seed[]): string[] {
  const tasks = tasksIn(seeds)
  const step = Math.max(1, tasks.length / SAMPLE)
  const sample = Array.from(
    { length: SAMPLE },
    (_, at) => tasks[Math.floor(at * step)] ?? [],
  ).flat()
  return unique(sample.map(({ description }) => titleOf(description))).filter((title) =>
    /\S{3}/u.test(title),
  )
}

function tasksIn(seeds: readonly Seed[]): Seed[] {
  return seeds.flatMap((seed) => {
    const below = tasksIn(seed.children)
    return below.length > 0 || seed.fields.note ? below : seed
  })
}
