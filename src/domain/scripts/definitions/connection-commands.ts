import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { actorsById, requireOperator } from '../../access/index.js'
import { defineCommand, field, type Scope } from '../../core/index.js'
import { type Connection, needsCredential } from './definitions.js'
import { entities, type Entity, labelOf, liveEntities, requireEntity } from './entities.js'
import { loadConnection, loadVersions, storedConnection } from './versions.js'

const ifVersion = () =>
  z.int().min(1).optional().describe('Refuse unless its version is still this')

export const listConnections = defineCommand({
  name: 'connection_list',
  description:
    'List the connections, with where each leads, and whether it has its credential and is enabled. For operators.',
  reach: 'person',
  input: {},
  kind: 'read',
  async run(_, { tx, actor }) {
    requireOperator(actor)
    const live = await liveEntities(tx, ['connection'])
    const versionOf = await loadVersions(tx, live)
    const authors = await actorsById(
      tx,
      live.map((entity) => versionOf(entity).author_id),
    )

    const connections = live.map((entity) => {
      const version = versionOf(entity)
      const definition = storedConnection(version)
      return {
        name: entity.name,
        version: entity.version,
        author: authors.get(version.author_id)?.name,
        base_url: definition.base_url,
        headers: definition.headers,
        actors: definition.actors,
        credential: credentialOf(entity, definition),
        enabled: entity.enabled,
      }
    })
    return { connections }
  },
  render: ({ connections }) =>
    connections
      .map(
        ({ name, base_url, credential, enabled }) =>
          `${name}: ${base_url}, credential ${credential}, ${enabled ? 'enabled' : 'disabled'}`,
      )
      .join('\n') || 'No connections.',
})

export const enableConnection = defineCommand({
  name: 'connection_enable',
  description:
    'Enable a connection as it is now defined, so that scripts can use it; or disable it. For operators.',
  reach: 'person',
  destructive: true,
  input: () => ({
    name: field.line('The connection'),
    enabled: field.flag('false disables it').default(true),
    if_version: ifVersion(),
  }),
  kind: 'write',
  async run({ name, enabled, if_version }, scope) {
    const { tx } = scope
    const entity = await requireConnection(scope, name, if_version)
    await entities.update(tx, [{ id: entity.id, enabled }])
    return {
      success: true,
      name: entity.name,
      enabled,
      ...(await loadConnection(tx, entity)),
    }
  },
  render: ({ name, enabled, base_url }) =>
    `The connection ${name}, to ${base_url}, is ${enabled ? 'enabled' : 'disabled'}.`,
})

export const setCredential = defineCommand({
  name: 'credential_set',
  description:
    "Enter a connection's credential, which also enables it. It is stored encrypted, and never shown again. For operators.",
  reach: 'person',
  destructive: true,
  secrets: ['value'],
  input: () => ({
    connection: field.line('The connection'),
    value: field.secret('The credential'),
    if_version: ifVersion(),
  }),
  kind: 'write',
  async run({ connection, value, if_version }, scope) {
    const { tx, services } = scope
    const entity = await requireConnection(scope, connection, if_version)
    const definition = await loadConnection(tx, entity)
    if (!needsCredential(definition))
      throw new PleachError(
        'conflict',
        `No header of ${labelOf(entity)} holds {credential}, so it has no use for one.`,
      )

    const sealed = await services.vault.seal(value, new URL(definition.base_url).origin)
    if (sealed === undefined)
      throw new PleachError(
        'unavailable',
        'There is no key to encrypt it with. Set PLEACH_SECRET_KEY wherever pleach runs.',
      )
    await entities.update(tx, [{ id: entity.id, sealed, enabled: true }])
    return { success: true, connection: entity.name, base_url: definition.base_url }
  },
  render: ({ connection, base_url }) =>
    `The credential of ${connection} is set, and goes only to ${base_url}.`,
})

function credentialOf({ sealed }: Entity, definition: Connection): 'unneeded' | 'missing' | 'set' {
  if (!needsCredential(definition)) return 'unneeded'
  return sealed === '' ? 'missing' : 'set'
}

/** Its author may have pointed it elsewhere since the operator read it. */
async function requireConnection(
  { tx, actor }: Scope,
  name: string,
  version: number | undefined,
): Promise<Entity> {
  requireOperator(actor)
  const entity = await requireEntity(tx, name, 'connection')
  if (version === undefined || version === entity.version) return entity
  throw new PleachError(
    'conflict',
    `${labelOf(entity)} is now at version ${entity.version}, not ${version}. Read it again first.`,
  )
}
