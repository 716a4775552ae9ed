import { counted, formatNumber, type Preview, quoted } from '../../core/index.js'
import { type Creative, percent, USUAL_PRIORITY } from '../../tree/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { newText } from '../edit/text-change.js'
import { countSeeds, countsText } from './report.js'

const PREVIEW_LINES = 200

export function previewImport(parent: Creative | undefined, seeds: readonly Seed[]): Preview {
  const all = flatten(seeds)
  const lines = all
    .slice(0, PREVIEW_LINES)
    .map(({ seed, depth }) => '  '.repeat(depth - 1) + lineOf(seed))
  if (all.length > lines.length)
    lines.push(`and ${formatNumber(all.length - lines.length)} more, which the whole effect shows`)

  const place = parent ? `under [${parent.id}] ${quoted(parent.title)}` : 'at the top level'
  const parentId = parent?.id ?? 0
  return {
    summary: `An import of ${countsText(countSeeds(seeds))}, ${place}.`,
    lines,
    creative_ids: [parentId],
    facts: [`under ${parentId}`],
  }
}

function lineOf({ description, fields }: Seed): string {
  const { note, origin_id, own_progress, hold, archived, priority, tags, blocked_by } = fields
  if (origin_id) return 'create a link'

  const state = [
    own_progress && (own_progress === 1 ? 'done' : `${percent(own_progress)}% done`),
    hold && `on hold ${quoted(hold)}`,
    archived && 'archived',
    priority !== undefined && priority !== USUAL_PRIORITY && `priority ${priority}`,
    tags?.length && `tags ${quoted(tags.join(', '))}`,
    blocked_by?.length && counted(blocked_by.length, 'blocker'),
  ].filter(Boolean)
  const line = `create ${note ? 'note ' : ''}${newText(description)}`
  return state.length > 0 ? `${line}: ${state.join(', ')}` : line
}
