import { canonicalJson, type WriteScope } from '../../core/index.js'
import { nextTime } from '../../dispatch/index.js'
import { adjustStoreTotals, fileStores, storeNamed } from '../files/files.js'
import {
  connectionOf,
  needsCredential,
  readConnection,
  type Trigger,
  triggerOf,
} from './definitions.js'
import { entities, type Entity, entityVersions, NEVER } from './entities.js'
import type { Declared } from './read-folder.js'

const INERT = { enabled: false, sealed: '', event: '', hook: '', due_at: NEVER }

/** Makes a file the entity's next version. `before` is the content that it replaces. */
export async function reviseEntity(
  scope: WriteScope,
  { kind, name, content }: Declared,
  known: Entity | undefined,
  before: string | undefined,
): Promise<void> {
  const { tx, actor, now } = scope
  const entity =
    known ??
    (await entities.insertOne(tx, {
      kind,
      name,
      version: 0,
      version_id: 0,
      removed: false,
      locked_by: 0,
      lock_reason: '',
      ...INERT,
    }))
  const version = entity.version + 1
  const { id: version_id } = await entityVersions.insertOne(tx, {
    entity_id: entity.id,
    version,
    content,
    author_id: actor.id,
    created_at: now,
  })

  if (kind === 'store') await adjustStoreTotals(scope, name, 0, 0)
  const state = {
    ...(kind === 'connection' && connectionState(scope, entity, content, before)),
    ...(kind === 'trigger' && (await triggerState(scope, entity, triggerOf(content)))),
  }
  await entities.update(tx, [{ id: entity.id, version, version_id, removed: false, ...state }])
}

export async function removeEntity(scope: WriteScope, entity: Entity): Promise<void> {
  const store = entity.kind === 'store' ? await storeNamed(scope, entity.name) : undefined
  if (store?.file_count === 0) await fileStores.delete(scope.tx, [store])
  await entities.update(scope.tx, [
    { id: entity.id, removed: true, locked_by: 0, lock_reason: '', ...INERT },
  ])
}

/** Whether a credential would go somewhere else, or in another way, than it was entered for. */
export function redirectsCredential(before: string | undefined, content: string): boolean {
  // A damaged version has no target, so applying over it asks for the credential again.
  const target = (text: string) => {
    const connection = readConnection(text)
    return connection && canonicalJson([new URL(connection.base_url).origin, connection.headers])
  }
  return before !== undefined && target(before) !== target(content)
}

function connectionState(
  { actor }: WriteScope,
  entity: Entity,
  content: string,
  before: string | undefined,
): Partial<Entity> {
  const isRedirected = redirectsCredential(before, content)
  const waitsForCredential =
    isRedirected && entity.sealed !== '' && needsCredential(connectionOf(content))
  return {
    enabled: actor.operator && !waitsForCredential,
    sealed: isRedirected ? '' : entity.sealed,
  }
}

async function triggerState(
  { services, now }: WriteScope,
  entity: Entity,
  trigger: Trigger,
): Promise<Partial<Entity>> {
  return {
    event: trigger.on === 'message' ? `message ${trigger.topic_id ?? 0}` : trigger.on,
    hook: trigger.on === 'webhook' ? entity.hook || services.random.token() : '',
    due_at: trigger.on === 'cron' ? ((await nextTime(services, trigger, now)) ?? NEVER) : NEVER,
  }
}
