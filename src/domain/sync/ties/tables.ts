import { boolean, defineTable, integer, json, oneOf, type RowOf, text } from '../../core/index.js'
import type { BaseFile, BaseItem } from '../merge/index.js'

/**
 * How a file's top-level items stand in the tree.
 * - `under`: they are all the children of one Creative, which has no line itself.
 * - `one`: there is one, and the tie follows it wherever it is moved.
 * - `several`: they stand among other Creatives, which are no part of the plan.
 */
export type Shape = 'under' | 'one' | 'several'

/** A file that is kept in step with a part of the tree. */
export const ties = defineTable('sync_ties', {
  columns: {
    /** Not unique: repositories differ, and nobody is told of a tie that they may not read. */
    file: text,
    /** Empty while no sync has named one. */
    repository: text,
    shape: oneOf<Shape>(),
    /** The parent of the top-level items at the last sync; 0 for the top level. */
    home_id: integer,
    in_order: boolean,
    all_tasks: boolean,
    base: json<BaseFile>(),
    revisions: json<readonly string[]>(),
    /** Who named the file: at the first sync, or at its last rename. */
    created_by: integer,
    synced_at: integer,
  },
  indexes: { file: ['file'] },
})

/** Where ties hold on to the tree: the top-level items, or the Creative that they are `under`. */
export const tieTops = defineTable('sync_tops', {
  columns: { tie_id: integer, creative_id: integer },
  indexes: { tie: ['tie_id'], creative: ['creative_id'] },
})

/** What the last sync saw of each item. It holds users' text. */
export const tieItems = defineTable('sync_items', {
  columns: { tie_id: integer, creative_id: integer, memory: json<BaseItem>() },
  indexes: { tie: ['tie_id'], creative: ['creative_id'] },
})

export type Tie = RowOf<typeof ties>
export type TieTop = RowOf<typeof tieTops>
export type TieItem = RowOf<typeof tieItems>
