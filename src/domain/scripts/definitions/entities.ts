import { PleachError, type Reader } from '../../../ports/index.js'
import { actors, allows } from '../../access/index.js'
import {
  type Actor,
  boolean,
  defineTable,
  integer,
  oneOf,
  quoted,
  type RowOf,
  type Scope,
  step,
  text,
} from '../../core/index.js'

export const KINDS = ['script', 'connection', 'trigger', 'store'] as const
export type Kind = (typeof KINDS)[number]

/** A time that never comes. */
export const NEVER = Number.MAX_SAFE_INTEGER

export const entities = defineTable('entities', {
  columns: {
    kind: oneOf<Kind>(),
    name: text,
    /** The newest version, whose id in `entityVersions` is `version_id`. */
    version: integer,
    version_id: integer,
    /** A removed entity keeps its versions, which runs may still need. */
    removed: boolean,
    locked_by: integer,
    lock_reason: text,
    /** For a connection: an operator has enabled it as it is now defined. */
    enabled: boolean,
    /** For a connection: its credential, encrypted. */
    sealed: text,
    /** For a trigger: what it waits for, such as `cron` or `message 12`. */
    event: text,
    /** For a webhook: the unguessable part of its URL. */
    hook: text,
    /** For a cron trigger. */
    due_at: integer,
  },
  indexes: { event: ['event', 'due_at'], hook: ['hook'] },
  unique: { name: ['kind', 'name'] },
})

export const entityVersions = defineTable('entity_versions', {
  columns: {
    entity_id: integer,
    version: integer,
    content: text,
    author_id: integer,
    created_at: integer,
  },
  unique: { entity: ['entity_id', 'version'] },
})

export type Entity = RowOf<typeof entities>
export type EntityVersion = RowOf<typeof entityVersions>

export function labelOf({ kind, name }: Pick<Entity, 'kind' | 'name'>): string {
  return `${kind}s/${name}`
}

/** `script`, or `scripts` as its folder is called. */
export function kindOf(word: string): Kind | undefined {
  return KINDS.find((kind) => word.toLowerCase() === kind || word.toLowerCase() === `${kind}s`)
}

export async function liveEntities(tx: Reader, kinds: readonly Kind[] = KINDS): Promise<Entity[]> {
  return (await entities.find(tx, { index: 'name', equal: [kinds] })).filter(
    (entity) => !entity.removed,
  )
}

/** `name`, or `kind/name` where the name alone is not enough. */
export async function requireEntity(tx: Reader, reference: string, only?: Kind): Promise<Entity> {
  const [, folder = '', name = reference] =
    /^(\w+)\/(.*?)(?:\.(?:ts|js|json))?$/.exec(reference) ?? []
  const kind = only ?? kindOf(folder)
  const found = (
    await entities.find(tx, { index: 'name', equal: [kind ?? KINDS, name.toLowerCase()] })
  ).filter((entity) => !entity.removed)
  const [entity] = found
  if (found.length > 1)
    throw new PleachError(
      'invalid',
      `${quoted(name)} names more than one entity. Say which: ${found.map(labelOf).join(' or ')}.`,
    )
  if (entity) return entity
  throw new PleachError('not_found', `There is no ${kind ?? 'entity'} ${quoted(name)}.`, {
    next: [step('List them', 'entity', { kind })],
  })
}

/** Entities belong to the whole workspace, so the workspace-wide level decides. */
export function requireFolderAccess(actor: Actor, needed: 'read' | 'write'): void {
  if (allows(actor.access, needed)) return
  throw new PleachError(
    'forbidden',
    `Scripts need ${needed} access to the workspace, and you have ${actor.access}. Ask an operator.`,
  )
}

/** Why the caller may not change it, if another has locked it. */
export async function lockAgainst(
  { tx, actor }: Scope,
  entity: Entity,
): Promise<string | undefined> {
  if (entity.locked_by === 0 || entity.locked_by === actor.id) return undefined
  const { name } = await actors.getKnown(tx, entity.locked_by)
  const reason = entity.lock_reason && `: ${quoted(entity.lock_reason, 200)}`
  return `${labelOf(entity)} is locked by ${name}${reason}. Ask them, or an operator, to release it.`
}
