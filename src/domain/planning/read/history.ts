import {
  damagedCursor,
  defineCommand,
  field,
  moreLine,
  prefixLines,
  seal,
  toJson,
  unseal,
} from '../../core/index.js'
import { type Creative, requireCreative } from '../../tree/index.js'
import { type HistoryEntry, loadEntries } from './history-entries.js'
import { fitPage, type Position } from './history-page.js'

export const historyCommand = defineCommand({
  name: 'creative_history',
  description: 'Say who changed what in a Creative, newest first, with its earlier descriptions.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({
    id: field.id('The Creative'),
    limit: field.pageRows('Changes per page'),
    include_text: field.flag('Give the earlier descriptions').default(true),
    max_chars: field.maxChars(),
    cursor: field.cursor(),
  }),
  kind: 'read',
  async run({ id, limit, include_text, max_chars, cursor }, scope) {
    const creative = await requireCreative(scope, id, 'read')
    const from =
      cursor === undefined ? { version: creative.version, offset: 0 } : readCursor(cursor, creative)
    const entries = await loadEntries(
      scope,
      creative,
      from.version,
      limit + 1,
      include_text ? max_chars + from.offset : undefined,
    )
    const { history, next } = fitPage(entries, from.offset, limit, max_chars)
    return {
      id: creative.id,
      history,
      ...(next && { next_cursor: seal(`${creative.id}.${next.version}.${next.offset}`) }),
    }
  },
  render: ({ id, history, next_cursor }) =>
    [
      ...history.map(entryText),
      ...(next_cursor ? [moreLine('creative_history', { id, cursor: next_cursor })] : []),
    ].join('\n'),
})

function readCursor(cursor: string, creative: Creative): Position {
  const [, id, version, offset] =
    /^(\d{1,15})\.(\d{1,15})\.(\d{1,15})$/.exec(unseal(cursor) ?? '') ?? []
  if (Number(id) !== creative.id) throw damagedCursor()
  return { version: Number(version), offset: Number(offset) }
}

function entryText({
  version,
  action,
  actor,
  at,
  changes = {},
  previous_description,
  description_replaced,
}: HistoryEntry): string {
  const what = Object.entries(changes).map(
    ([key, { from, to }]) => `${key} ${toJson(from)} → ${toJson(to)}`,
  )
  if (previous_description !== undefined) what.push('description, which was:')
  if (description_replaced) what.push('description')
  const listed = what.length > 0 ? `: ${what.join(', ')}` : ''
  const head = `v${version} ${at} ${actor ?? 'pleach'} ${action}${listed}`
  return previous_description === undefined
    ? head
    : `${head}\n${prefixLines(previous_description, '  > ')}`
}
