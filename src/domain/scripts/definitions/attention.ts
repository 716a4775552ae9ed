import { type AttentionKind, byId, step } from '../../core/index.js'
import { needsCredential, readConnection } from './definitions.js'
import { entityVersions, liveEntities } from './entities.js'

export const unreadyConnections: AttentionKind = {
  kind: 'connection',
  heading: 'Connections',
  async find({ tx, actor }, { after }) {
    if (!actor.operator) return []

    const doubtful = (await liveEntities(tx, ['connection']))
      .filter(({ id, enabled, sealed }) => id > after && (!enabled || sealed === ''))
      .sort((a, b) => a.id - b.id)
    const versionIds = doubtful.map(({ version_id }) => version_id)
    const versions = byId(await entityVersions.get(tx, versionIds))

    return doubtful.flatMap(({ id, name, enabled, sealed, version_id }) => {
      // A damaged one is for the doctor, and must not take the whole list down.
      const version = versions.get(version_id)
      const definition = version && readConnection(version.content)
      const lacksCredential = definition && sealed === '' && needsCredential(definition)
      if (!definition || (enabled && !lacksCredential)) return []

      const if_version = version.version
      return {
        id,
        title: `The connection ${name} ${lacksCredential ? 'needs its credential' : 'is not enabled'}.`,
        detail: `It goes to ${new URL(definition.base_url).href}`,
        since: version.created_at,
        next: [
          lacksCredential
            ? step('Enter it', 'credential_set', { connection: name, value: '-', if_version })
            : step('Enable it', 'connection_enable', { name, if_version }),
        ],
      }
    })
  },
}
