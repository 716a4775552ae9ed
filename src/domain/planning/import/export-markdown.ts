import { PleachError } from '../../../ports/index.js'
import {
  checksum,
  damagedCursor,
  defineCommand,
  field,
  longestFit,
  moreLine,
  seal,
  toJson,
  unseal,
} from '../../core/index.js'
import { loadExportTree } from './export-tree.js'
import { writePlan } from './write-plan.js'

/** What an answer takes beside its Markdown, at most. */
const FRAME_COST = 100

export interface ExportPage {
  readonly markdown: string
  readonly truncated: boolean
  readonly next_cursor?: string
}

export const exportCommand = defineCommand({
  name: 'creative_export',
  description:
    'Write a tree of Creatives as a Markdown checklist that imports to the same tree. ' +
    'Pass next_cursor as cursor, and join the pages with nothing between them.',
  group: 'tree',
  reach: 'unlisted',
  grows: [
    {
      with: 'workspace',
      narrowedBy: ['id'],
      why: 'Each page is cut from the whole document.',
    },
  ],
  input: () => ({
    id: field.id('Export this Creative and all under it; leave it out for all roots').optional(),
    max_chars: field.maxChars(),
    cursor: field.cursor(),
  }),
  kind: 'read',
  async run({ id, max_chars, cursor }, scope): Promise<ExportPage> {
    const from = cursor === undefined ? { id, offset: 0 } : readCursor(cursor, id)
    const document = writePlan(await loadExportTree(scope, from.id))
    if (cursor !== undefined && cursor !== cursorAt(document, from)) {
      throw new PleachError(
        'conflict',
        'The tree has changed in the pages already given. Export it again, without the cursor.',
      )
    }

    const markdown = pageOf(document.slice(from.offset, from.offset + max_chars), max_chars)
    const offset = from.offset + markdown.length
    return offset === document.length
      ? { markdown, truncated: false }
      : { markdown, truncated: true, next_cursor: cursorAt(document, { id: from.id, offset }) }
  },
  render: ({ markdown, next_cursor }) =>
    next_cursor === undefined
      ? markdown.trimEnd()
      : `${markdown}\n${moreLine('creative_export', { cursor: next_cursor })}`,
})

interface Position {
  readonly id: number | undefined
  readonly offset: number
}

/**
 * The cursor has a checksum of all earlier text, so the joined pages are one consistent document.
 */
function cursorAt(document: string, { id = 0, offset }: Position): string {
  return seal(`${id}.${offset}.${checksum(document.slice(0, offset))}`)
}

function readCursor(cursor: string, asked: number | undefined): Position {
  const [, id, offset] = /^(\d{1,15})\.(\d{1,15})\.\w+$/.exec(unseal(cursor) ?? '') ?? []
  if (id === undefined) throw damagedCursor()
  if (asked !== undefined && asked !== Number(id)) {
    throw new PleachError(
      'invalid',
      'This cursor belongs to a call with another id. Leave one of the two out.',
    )
  }
  return { id: Number(id) || undefined, offset: Number(offset) }
}

/** Whole lines, unless the first alone is too long. */
function pageOf(text: string, maxChars: number): string {
  const page = longestFit(text, (start) => toJson(start).length <= maxChars - FRAME_COST)
  return page.slice(0, page.lastIndexOf('\n') + 1) || page
}
