import { formatNumber, type Preview, quoted } from '../../core/index.js'
import { type Creative, titleOf } from '../../tree/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { countSeeds, countsText } from './report.js'

const PREVIEW_LINES = 200

export function previewImport(parent: Creative | undefined, seeds: readonly Seed[]): Preview {
  const all = flatten(seeds)
  const lines = all.slice(0, PREVIEW_LINES).map(({ seed, depth }) => {
    const kind = seed.fields.note ? 'note ' : ''
    return `${'  '.repeat(depth - 1)}create ${kind}${quoted(titleOf(seed.description), 100)}`
  })
  if (all.length > lines.length) lines.push(`and ${formatNumber(all.length - lines.length)} more`)

  const place = parent ? `under [${parent.id}] ${quoted(parent.title)}` : 'at the top level'
  const parentId = parent?.id ?? 0
  return {
    summary: `An import of ${countsText(countSeeds(seeds))}, ${place}.`,
    lines,
    creative_ids: [parentId],
    facts: [`under ${parentId}`],
  }
}
