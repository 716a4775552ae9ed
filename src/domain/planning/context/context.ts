import { ancestorIds } from '../../access/index.js'
import {
  damagedCursor,
  defineCommand,
  field,
  moreLine,
  type Scope,
  unique,
} from '../../core/index.js'
import { topicEnd } from '../../topics/index.js'
import { type Creative, requireCreative, seeIds } from '../../tree/index.js'
import { blockerSections, earlierSections, roundSections } from './attempt-sections.js'
import { layOut, type Section } from './layout.js'
import { ancestorSection, notesSections, taskSection } from './tree-sections.js'

/** Loads some sections. A cursor names a source, and a section of it. */
type Source = () => Promise<Section[]>

const SOURCES_ON_A_PAGE = 40

/** The part of the budget that the topic may take. */
const TOPIC_SHARE = 1 / 4

export const contextCommand = defineCommand({
  name: 'creative_context',
  description:
    'Read what you need to work on a task, within max_chars. ' +
    'It gives the task, why its work was sent back, the end of its topic, its ancestors with their notes, ' +
    'and what the attempts on its blockers reported. Each "More:" line is the call for something left out.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({
    id: field.id('The task'),
    short: field.flag('Leave out notes, ancestors, blockers and earlier attempts').optional(),
    max_chars: field.maxChars(),
    cursor: field.cursor('From a "More:" line'),
  }),
  kind: 'read',
  async run({ id, short, max_chars, cursor }, scope): Promise<string> {
    const task = await requireCreative(scope, id, 'read')
    const [first, skipped] = readCursor(cursor)
    const sources = await sourcesOf(scope, task, max_chars, short === true)

    const end = first + SOURCES_ON_A_PAGE
    const loaded = await Promise.all(sources.slice(first, end).map((load) => load()))
    const placed = loaded.flatMap((sections, at) =>
      sections
        .map((section, index) => ({ section, cursor: cursorAt(first + at, index) }))
        .slice(at === 0 ? skipped : 0),
    )

    const ending = (shown: number) => {
      const next = placed[shown]?.cursor ?? (end < sources.length ? cursorAt(end, 0) : undefined)
      return next && moreLine('creative_context', { id, short, max_chars, cursor: next })
    }
    const sections = placed.map(({ section }) => section)
    return layOut(sections.length > 0 ? sections : [NOTHING], max_chars, ending)
  },
})

const NOTHING: Section = { heading: 'There is nothing on this page.' }

/** What matters most comes first, since a small budget leaves the rest to later pages. */
async function sourcesOf(
  scope: Scope,
  task: Creative,
  budget: number,
  isShort: boolean,
): Promise<Source[]> {
  const own: Source = async () => [await taskSection(scope, task)]
  const round: Source = () => roundSections(scope, task)
  const topic: Source = async () => {
    const page = await topicEnd(scope, task.id, Math.floor(budget * TOPIC_SHARE))
    return page === undefined ? [] : [{ heading: page }]
  }
  if (isShort) return [own, round, topic]

  const ancestors = await readable(scope, ancestorIds(task).reverse())
  const blockers = await readable(
    scope,
    [task, ...ancestors].flatMap(({ blocked_by }) => blocked_by),
  )
  return [
    own,
    round,
    () => notesSections(scope, task),
    () => earlierSections(scope, task),
    topic,
    ...ancestors.map((ancestor) => async () => {
      const [section, notes] = await Promise.all([
        ancestorSection(scope, ancestor),
        notesSections(scope, ancestor),
      ])
      return [section, ...notes]
    }),
    ...blockers.map((blocker) => () => blockerSections(scope, blocker)),
  ]
}

/** Those that the caller may read, in the order given. */
async function readable(scope: Scope, ids: readonly number[]): Promise<Creative[]> {
  const seen = await seeIds(scope, ids)
  return unique(ids).flatMap((id) => seen.get(id)?.content ?? [])
}

function cursorAt(source: number, section: number): string {
  return `part-${source}.${section}`
}

function readCursor(cursor = cursorAt(0, 0)): [source: number, section: number] {
  const match = /^part-(\d{1,6})\.(\d{1,6})$/.exec(cursor)
  if (!match) throw damagedCursor()
  return [Number(match[1]), Number(match[2])]
}
