import * as z from 'zod'
import { requireOperator } from '../access/levels.js'
import { actorsById } from '../actors/actors.js'
import { defineCommand } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { PleachError } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import { byId } from '../storage/collections.js'
import { connectionOf, needsCredential } from './definitions.js'
import {
  entities,
  type Entity,
  entityVersions,
  labelOf,
  liveEntities,
  requireEntity,
} from './entities.js'

const ifVersion = z.int().min(1).optional().describe('Refuse unless its version is still this')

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
    const versions = await entityVersions.get(
      tx,
      live.map((entity) => entity.version_id),
    )
    const authors = await actorsById(
      tx,
      versions.map((version) => version.author_id),
    )
    const versionsById = byId(versions)

    const connections = live.map(({ name, version, version_id, enabled, sealed }) => {
      const { content = '', author_id = 0 } = versionsById.get(version_id) ?? {}
      const definition = connectionOf(content)
      const { base_url, headers, actors } = definition
      const credential: 'unneeded' | 'missing' | 'set' = !needsCredential(definition)
        ? 'unneeded'
        : sealed === ''
          ? 'missing'
          : 'set'
      return {
        name,
        version,
        author: authors.get(author_id)?.name,
        base_url,
        headers,
        actors,
        credential,
        enabled,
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
    'Vouch for a connection as it stands, so that it can be used; or take that back. For operators.',
  reach: 'person',
  input: {
    name: field.line('The connection'),
    enabled: field.flag('false disables it').default(true),
    if_version: ifVersion,
  },
  kind: 'write',
  async run({ name, enabled, if_version }, scope) {
    const { tx } = scope
    const entity = await requireConnection(scope, name, if_version)
    await entities.update(tx, [{ id: entity.id, enabled }])
    return {
      success: true,
      name: entity.name,
      enabled,
      ...connectionOf((await entityVersions.getKnown(tx, entity.version_id)).content),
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
  input: {
    connection: field.line('The connection'),
    value: field.secret('The credential'),
    if_version: ifVersion,
  },
  kind: 'write',
  async run({ connection, value, if_version }, scope) {
    const { tx, services } = scope
    const entity = await requireConnection(scope, connection, if_version)
    const definition = connectionOf((await entityVersions.getKnown(tx, entity.version_id)).content)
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
