import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { defineCommand, field, intoRange, LIMITS } from '../../core/index.js'
import { type Cursor, requireCursor, type Selection } from './cursor.js'
import { fillPage } from './fill.js'
import { type CreativesJson, jsonView } from './json-view.js'
import { outlineView } from './outline-view.js'
import { walk } from './walk.js'
import { WITH_LINKS } from './child-counts.js'

/** About the characters that one entry takes, by which a budget is turned into rows to load. */
const USUAL_COST = { json: 300, markdown: 40 }

const fraction = () => z.number().min(0).max(1)

export const retrieveCommand = defineCommand({
  name: 'creative_retrieval_service',
  description:
    'Read the tree of Creatives (tasks and notes) with their progress: the roots, one subtree by id, ' +
    'or what matches a query or tags. Filters choose the top entries and prune nothing under them. ' +
    'Go on with the call on the "More:" line, or in JSON by passing next_cursor as cursor.',
  group: 'tree',
  grows: [
    WITH_LINKS,
    {
      with: 'workspace',
      given: ['query'],
      narrowedBy: ['id'],
      in: ['topics.creative', 'topic_totals'],
      why: 'It looks at every topic of the Creatives whose messages it searches, which for a guest are only its own and shared ones.',
    },
    {
      with: 'target',
      given: ['include_comments'],
      in: ['topics', 'topic_totals'],
      why: 'It looks at every topic of a Creative for its newest comments.',
    },
  ],
  input: () => ({
    id: field.id('Start at this Creative, and show its body').optional(),
    query: field.query('Words to find in descriptions and messages').optional(),
    level: z.int().min(1).default(3).describe('Levels to show, counting the top entries'),
    tags: field.nameList('Those with any of these tags: "bug,ui"', LIMITS.tags).optional(),
    progress_min: fraction().optional().describe('Least progress, from 0 to 1'),
    progress_max: fraction().optional().describe('Most progress, from 0 to 1'),
    updated_since: field.timestamp('ISO 8601 time').optional(),
    anywhere: field.flag('Filter progress and time at any depth').optional(),
    include_comments: field.flag('Add the 3 newest messages of each').default(false),
    include_archived: field.flag('Also show archived Creatives').optional(),
    include_version: field.flag("Show the top entries' versions").optional(),
    format: field.format(),
    html: field.flag('Add description_html to a JSON answer').optional(),
    max_chars: field.maxChars(),
    cursor: field.cursor(),
  }),
  kind: 'read',
  async run(input, scope): Promise<CreativesJson | string> {
    const {
      format,
      html,
      include_comments,
      include_version,
      max_chars,
      cursor: cursorText,
      ...asked
    } = input
    if ((asked.progress_min ?? 0) > (asked.progress_max ?? 1)) {
      throw new PleachError(
        'invalid',
        'progress_min is above progress_max, so nothing could match. Swap them.',
      )
    }

    const cursor = cursorText === undefined ? undefined : requireCursor(cursorText)
    if (cursor) refuseOtherSelection(cursor, asked)
    const selection = cursor?.selection ?? {
      ...asked,
      level: Math.min(asked.level, LIMITS.depth.max),
    }

    if (selection.anywhere && !hasFilter(selection)) {
      throw new PleachError(
        'invalid',
        'anywhere needs a filter. Add progress_min, progress_max or updated_since, or leave it out.',
      )
    }

    const chunk = intoRange(Math.ceil(max_chars / USUAL_COST[format]), { least: 20, most: 2000 })
    const entries = walk(scope, selection, cursor, chunk)
    const options = { html, include_comments, include_version, max_chars, ...selection }
    const fill = { selection, cursor, maxChars: max_chars }
    return format === 'json'
      ? fillPage(entries, jsonView(scope, options), fill)
      : fillPage(entries, outlineView(scope, options), fill)
  },
})

function hasFilter({ query, tags, progress_min, progress_max, updated_since }: Selection): boolean {
  return (query ?? tags?.[0] ?? progress_min ?? progress_max ?? updated_since) !== undefined
}

/** A cursor carries its selection, so a caller may repeat that or leave it out. */
function refuseOtherSelection({ selection }: Cursor, asked: Selection): void {
  const held: Record<string, unknown> = selection
  const differing = Object.entries(asked).find(
    ([key, value]) => key !== 'level' && JSON.stringify(value) !== JSON.stringify(held[key]),
  )
  if (!differing) return
  throw new PleachError(
    'invalid',
    `This cursor belongs to a call with another ${differing[0]}. Leave one of the two out.`,
  )
}
