import type { openWorkspace } from '../../src/composition/index.js'
import { dump, refusalOf, testWorkspace } from './workspace.js'
import { expect } from 'vitest'

type Opened = Awaited<ReturnType<typeof openWorkspace>>

/** Shorthands for the Creative tools, as one actor. */
function callsOf(view: Opened) {
  const call = (name: string, args?, options?) => view.call(name, args, options)
  const create = (args) => call('creative_create_service', args)
  const outline = (args = {}) => call('creative_retrieval_service', args)
  const json = (args = {}) => outline({ ...args, format: 'json' })
  return {
    call,
    create,
    outline,
    json,
    add: async (description: string, parent_id?: number, more = {}): Promise<number> =>
      (await create({ description, parent_id, ...more })).id,
    link: async (origin_id: number, parent_id?: number): Promise<number> =>
      (await create({ origin_id, parent_id })).id,
    update: (id: number, changes) => call('creative_update_service', { id, ...changes }),
    batch: (...operations) => call('creative_batch_service', { operations }),
    importText: (markdown: string, more = {}) =>
      call('creative_import_service', { markdown, parent_id: 0, ...more }),
    share: (id: number, actor: string, level: string) =>
      call('creative_share', { id, actor, level }),
    get: async (id: number, more = {}) => (await json({ id, ...more })).creatives[0],
    shape: async (args = {}) => shapeOf((await json({ level: 100, ...args })).creatives),
  }
}

/** A new workspace, with its owner's calls. */
export async function treeWorkspace(options = {}) {
  const workspace = await testWorkspace(options)
  const join =
    (kind: 'person' | 'agent') =>
    async (name: string, more = {}) => {
      await workspace.call('actor_add', { name, kind, ...more })
      return callsOf(workspace.as(name))
    }
  return {
    ...callsOf(workspace),
    store: workspace.store,
    person: join('person'),
    agent: join('agent'),
    /** The call is refused with this code, and changes nothing. */
    async refuses(code: string, call: () => Promise<unknown>) {
      const before = await dump(workspace.store)
      const refusal = await refusalOf(call())
      expect(refusal.code, refusal.error).toBe(code)
      expect(await dump(workspace.store)).toEqual(before)
      return refusal
    },
  }
}

/** Titles and their nesting, as `A(B C) D`. */
function shapeOf(nodes): string {
  return nodes
    .map(({ description, children }) => {
      const title = description.split('\n')[0]
      return children.length > 0 ? `${title}(${shapeOf(children)})` : title
    })
    .join(' ')
}

/** Each node before its children. */
export function allNodes(nodes) {
  return nodes.flatMap((node) => [node, ...allNodes(node.children)])
}

export function lines(count: number, lineAt: (index: number) => string) {
  return Array.from({ length: count }, (_, index) => lineAt(index)).join('\n')
}
