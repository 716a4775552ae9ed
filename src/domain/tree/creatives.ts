import type { Reader } from '../../ports/index.js'
import { pathUnder, type Place } from '../access/index.js'
import {
  boolean,
  defineTable,
  firstLine,
  integer,
  json,
  type JsonObject,
  LIMITS,
  oneOf,
  real,
  type RowOf,
  shorten,
  text,
} from '../core/index.js'

/**
 * - `workable`: an open leaf that nothing stops.
 * - `waiting`: open, but a parent, blocked, on hold or waiting for an answer.
 * - `closed`: done, archived, deleted or a note.
 */
export type Readiness = 'workable' | 'waiting' | 'closed'

/** The last three are ends. */
export type AttemptStage =
  'working' | 'checking' | 'in_review' | 'landing' | 'asking' | 'landed' | 'failed' | 'abandoned'

/** 0 is the highest. */
export const PRIORITIES = [0, 1, 2, 3, 4]
export const USUAL_PRIORITY = 2

export const creatives = defineTable('creatives', {
  columns: {
    /** 0 for a root. */
    parent_id: integer,
    /** See `Place`. It makes a subtree one range of an index, and ancestors one look-up. */
    path: text,
    /** The lowest id that was ever under it, if that is below its own; or else 0. */
    least_id: integer,
    /** The order among siblings. */
    position: integer,
    owner_id: integer,
    /** For a link: what it shows. A link has no content or children of its own. */
    origin_id: integer,
    title: text,
    description_length: integer,
    tags: json<readonly string[]>(),
    /** For a link: whether its origin is not counted. */
    note: boolean,
    archived: boolean,
    /** Its progress while it is a leaf: what was set on it, or 1 if it was emptied when finished. */
    own_progress: real,
    progress: real,
    children: integer,
    archived_children: integer,
    counted_children: integer,
    done_children: integer,
    /**
     * The summed progress of the counted children, as a big integer: a sum of floats would drift
     * with every edit.
     */
    progress_sum: text,
    /** What attempts on it and under it have used, by agent; see `spendingsIn`. Empty for nothing. */
    spent: text,
    priority: integer,
    assignee_id: integer,
    /** The assignee took it itself, so it can lapse. */
    claimed: boolean,
    /** The open attempt on it, or 0. */
    attempt_id: integer,
    /** The stage of its last attempt, which may have ended; empty if it had none. */
    attempt_stage: oneOf<AttemptStage | ''>(),
    /** Why it is on hold; empty when it is not. */
    hold: text,
    /** It waits for a person's answer to so many. What is under it does not. */
    open_questions: integer,
    blocked_by: json<readonly number[]>(),
    open_blockers: integer,
    /** An ancestor is blocked, on hold or archived. */
    stopped_above: boolean,
    state: oneOf<Readiness>(),
    /** A host's key for it; empty for none. `externalIds` keeps it unique. */
    external_id: text,
    fields: json<JsonObject>(),
    /** Rises with each edit of the Creative itself, not with progress that rolls up. */
    version: integer,
    created_by: integer,
    created_at: integer,
    updated_at: integer,
  },
  indexes: {
    path: ['path', 'position'],
    origin: ['origin_id'],
    parent: ['parent_id', 'origin_id'],
    work: ['assignee_id', 'state', 'priority'],
    recent: ['state', 'counted_children', 'updated_at'],
    listed: ['state', 'priority', 'updated_at'],
    owner: ['owner_id', 'parent_id'],
  },
  sparse: ['origin'],
})

/** By the id of their Creative. A separate table, so that walking the tree loads no long text. */
export const descriptions = defineTable('descriptions', {
  columns: { text },
  searchable: 'text',
})

export type Creative = RowOf<typeof creatives>

/** What a Creative is before anything is given to it. */
export const BLANK = {
  least_id: 0,
  origin_id: 0,
  title: '',
  description_length: 0,
  tags: [],
  note: false,
  archived: false,
  own_progress: 0,
  progress: 0,
  children: 0,
  archived_children: 0,
  counted_children: 0,
  done_children: 0,
  progress_sum: '0',
  spent: '',
  priority: USUAL_PRIORITY,
  assignee_id: 0,
  claimed: false,
  attempt_id: 0,
  attempt_stage: '',
  hold: '',
  open_questions: 0,
  blocked_by: [],
  open_blockers: 0,
  stopped_above: false,
  state: 'closed',
  external_id: '',
  fields: {},
  version: 1,
} as const satisfies Partial<Creative>

export function isLink(creative: Creative): boolean {
  return creative.origin_id !== 0
}

/** Archived children, and notes that hold no work, do not make a Creative a parent. */
export function isLeaf(creative: Creative): boolean {
  return creative.counted_children === 0 && !isLink(creative)
}

/** The columns that follow from a description. */
export function described(description: string): Pick<Creative, 'title' | 'description_length'> {
  return { title: titleOf(description), description_length: description.length }
}

/** Most descriptions are only a title, which the row holds already. */
export function isOnlyTitle({ title, description_length }: Creative): boolean {
  return title.length === description_length && !title.endsWith('…')
}

export function titleOf(description: string): string {
  return shorten(firstLine(description.trimStart()).trimEnd(), LIMITS.name.max)
}

/** All that lies under a Creative, each parent before its children. */
export function descendantsOf(tx: Reader, top: Place, limit?: number): Promise<Creative[]> {
  return creatives.find(tx, { index: 'path', ...subtreeBounds(top), limit })
}

/** Fewer rows than this are quicker to load than to look for in an index of the whole tree. */
export const FEW = 2000

/** A Creative and all that lies under it, if that is fewer than `most`. */
export async function smallSubtree(
  tx: Reader,
  top: Creative | undefined,
  most = FEW,
): Promise<Creative[] | undefined> {
  if (!top || top.children >= most) return undefined
  const rows = await descendantsOf(tx, top, most)
  return rows.length < most ? [top, ...rows] : undefined
}

/** `0` is the character after `/`, so these bounds hold just the paths with that prefix. */
function subtreeBounds(top: Place): { gte: [string]; lt: [string] } {
  const prefix = pathUnder(top)
  return { gte: [prefix], lt: [`${prefix.slice(0, -1)}0`] }
}

export function linksTo(tx: Reader, originIds: readonly number[]): Promise<Creative[]> {
  return creatives.find(tx, { index: 'origin', equal: [originIds] })
}
