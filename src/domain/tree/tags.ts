import type { Reader, Writer } from '../../ports/index.js'
import { defineTable, foldText, integer, text, unique } from '../core/index.js'
import type { Creative } from './creatives.js'

/** The index from a folded tag to the Creatives whose `tags` hold it. */
export const taggings = defineTable('taggings', {
  columns: { tag: text, creative_id: integer },
  indexes: { tag: ['tag', 'creative_id'], creative: ['creative_id'] },
})

type Tagged = Pick<Creative, 'id' | 'tags'>

export function taggingsOf({ id, tags }: Tagged): { tag: string; creative_id: number }[] {
  return unique(tags.map(foldText)).map((tag) => ({ tag, creative_id: id }))
}

export async function retag(
  tx: Writer,
  creative: Creative,
  tags: readonly string[],
): Promise<void> {
  if (JSON.stringify(tags) === JSON.stringify(creative.tags)) return

  creative.tags = tags
  await taggings.delete(tx, await taggings.find(tx, { index: 'creative', equal: [creative.id] }))
  await taggings.insert(tx, taggingsOf(creative))
}

/** A tag is the same tag in any letter case, so one that is held keeps its spelling. */
export function tagsAfter(
  held: readonly string[],
  added: readonly string[],
  removed: readonly string[],
): string[] {
  const tags = held.filter((tag) => !hasAnyTag({ tags: removed }, [tag]))
  for (const tag of added) if (!hasAnyTag({ tags }, [tag])) tags.push(tag)
  return tags
}

export function hasAnyTag(creative: Pick<Creative, 'tags'>, tags: readonly string[]): boolean {
  return creative.tags.some((held) => tags.some((tag) => foldText(tag) === foldText(held)))
}

/** The first `limit` ids above `after` that have any of the tags, in order. */
export async function taggedIds(
  tx: Reader,
  tags: readonly string[],
  after: number,
  limit: number,
): Promise<number[]> {
  const ids: number[] = []
  for (const tag of tags) {
    const rows = await taggings.find(tx, {
      index: 'tag',
      equal: [foldText(tag)],
      gt: [after],
      limit,
    })
    ids.push(...rows.map((row) => row.creative_id))
  }
  return unique(ids)
    .sort((a, b) => a - b)
    .slice(0, limit)
}

/** The first `limit` ids below `before` that have the tag, the highest first. */
export async function taggedNewestFirst(
  tx: Reader,
  tag: string,
  before: number | undefined,
  limit: number,
): Promise<number[]> {
  const rows = await taggings.find(tx, {
    index: 'tag',
    equal: [foldText(tag)],
    lt: before === undefined ? undefined : [before],
    descending: true,
    limit,
  })
  return rows.map((row) => row.creative_id)
}
