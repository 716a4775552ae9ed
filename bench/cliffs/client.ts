import { openWorkspace } from '../../src/composition/index.js'
import { serve, type Served } from '../served.js'
import { newSqlitePath } from '../stores.js'

export interface Client extends Served {
  /** Of the store's one task. */
  readonly topicId: number
  /** As the owner. It rejects unless the status is 200. */
  readonly post: (path: string, body: object, signal?: AbortSignal) => Promise<Response>
}

/** Gives `use` a server on a new store. */
export async function withServer<T>(use: (client: Client) => Promise<T>): Promise<T> {
  const store = newSqlitePath()
  const workspace = await openWorkspace({ store })
  const { id } = await workspace.call('creative_create_service', { description: 'Build' })
  const { token } = await workspace.call('token_create', { for: 'owner', scope: 'full' })
  await workspace.close()

  const server = await serve(store)
  const post: Client['post'] = async (path, body, signal) => {
    const response = await fetch(server.url + path, {
      method: 'POST',
      headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      signal,
    })
    if (response.status !== 200) throw new Error(`${path}: ${await response.text()}`)
    return response
  }
  try {
    return await use({ ...server, topicId: id, post })
  } finally {
    await server.stop()
  }
}
