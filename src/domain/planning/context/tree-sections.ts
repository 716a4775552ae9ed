import { byId, moreLine, oneLine, type Scope, shorten } from '../../core/index.js'
import { type Creative, descriptions, isOnlyTitle } from '../../tree/index.js'
import { firstUnder } from './first-under.js'
import type { Section } from './layout.js'

const TITLE_LENGTH = 100
const TASK_SHARE = 0.3

/** How many Creatives under a task or an ancestor are looked at for notes. */
const LOOKED_AT = 50

export function nameOf({ id, title }: Creative): string {
  return `[${id}] ${shorten(oneLine(title), TITLE_LENGTH)}`
}

export function treeLine(id: number, level: number): string {
  return moreLine('creative_retrieval_service', { id, level })
}

export async function taskSection(scope: Scope, task: Creative): Promise<Section> {
  return { ...(await described(scope, '# Task', task)), share: TASK_SHARE }
}

export function ancestorSection(scope: Scope, ancestor: Creative): Promise<Section> {
  return described(scope, '## Part of', ancestor)
}

/** The notes straight under a Creative, with all under them, as one outline. */
export async function notesSections(scope: Scope, parent: Creative): Promise<Section[]> {
  const { rows, isPartial } = await firstUnder(scope, parent, LOOKED_AT, isMereNote)
  if (rows.length === 0 && !isPartial) return []

  const textOf = await loadTexts(
    scope,
    rows.map(({ creative }) => creative),
  )
  const items = rows.map(({ creative, depth }) => {
    const indent = '  '.repeat(depth)
    return `${indent}- [${creative.id}] ${textOf(creative).replaceAll('\n', `\n${indent}  `)}`
  })
  const levels = 2 + Math.max(1, ...rows.map(({ depth }) => depth))
  const quote = {
    text: items.join('\n'),
    keep: 'start',
    more: treeLine(parent.id, levels),
    ...(isPartial && { lacks: `Only the first ${LOOKED_AT} Creatives under it were looked at.` }),
  } as const
  return [{ heading: `## Notes of [${parent.id}]`, quote }]
}

/** A note that holds tasks is a group. */
function isMereNote({ note, counted_children }: Creative): boolean {
  return note && counted_children === 0
}

async function described(scope: Scope, lead: string, creative: Creative): Promise<Section> {
  const whole = (await loadTexts(scope, [creative]))(creative)
  const heading = `${lead} ${nameOf(creative)}`
  const { title } = creative
  const hasTitle = heading.endsWith(title) && whole.startsWith(title)
  const text = hasTitle ? whole.slice(title.length).replace(/^\s*\n/, '') : whole
  return { heading, quote: { text, keep: 'start', more: treeLine(creative.id, 1) } }
}

async function loadTexts(
  { tx }: Scope,
  rows: readonly Creative[],
): Promise<(creative: Creative) => string> {
  const ids = rows.filter((row) => !isOnlyTitle(row)).map(({ id }) => id)
  const texts = byId(await descriptions.get(tx, ids))
  return ({ id, title }) => texts.get(id)?.text ?? title
}
