import { describe, expect, test } from 'vitest'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'

function verbs(caller) {
  const batch = (operation) => caller.call('creative_batch_service', { operations: [operation] })
  const read = async (args) =>
    (await caller.call('creative_retrieval_service', { format: 'json', ...args })).creatives
  return {
    call: caller.call,
    read,
    add: async (parent_id = 0, more = {}) =>
      (await caller.call('creative_create_service', { description: 'Task', parent_id, ...more }))
        .id,
    move: (id, parent_id) => caller.call('creative_update_service', { id, parent_id }),
    remove: (id) => batch({ action: 'delete', id }),
    share: (id, actor, level) => caller.call('creative_share', { id, actor, level }),
    inbox: async () => (await caller.call('whoami')).inbox_id,
    /** As the refusal of a share tells it. */
    level: (id) =>
      caller.call('creative_share', { id, actor: 'idle', level: 'inherit' }).then(
        () => 'admin',
        (refusal) => (refusal.code === 'not_found' ? 'no_access' : refusal.details.held),
      ),
  }
}

async function team(access = 'write') {
  const workspace = await testWorkspace()
  await workspace.call('actor_add', { name: 'ana', kind: 'person', access })
  await workspace.call('actor_add', { name: 'bot', kind: 'agent', trusted: true })
  await workspace.call('actor_add', { name: 'idle', kind: 'person' })
  const [owner, ana, bot] = ['owner', 'ana', 'bot'].map((name) => verbs(workspace.as(name)))

  const refused = async (call) => {
    const before = await dump(workspace.store)
    const { code } = await refusalOf(call())
    expect(await dump(workspace.store)).toEqual(before)
    return code
  }
  return { owner, ana, bot, refused }
}

describe('the rule', () => {
  test.each(['no_access', 'read', 'feedback', 'write', 'admin'])(
    'a default of %s decides where nothing is shared',
    async (access) => {
      const { owner, ana } = await team(access)
      expect(await ana.level(await owner.add())).toBe(access)
    },
  )

  test('an owner has admin whatever is shared, and takes no share', async () => {
    const { ana, refused } = await team()
    const root = await ana.add()
    await ana.share(root, 'everyone', 'no_access')
    expect(await ana.level(root)).toBe('admin')
    expect(await refused(() => ana.share(root, 'ana', 'read'))).toBe('conflict')
  })

  test('the nearest share to an actor beats a farther one, and any to everyone', async () => {
    const { owner, ana, bot } = await team()
    const root = await owner.add()
    const child = await owner.add(root)
    const leaf = await owner.add(child)
    await owner.share(root, 'ana', 'admin')
    await owner.share(child, 'ana', 'read')
    await owner.share(leaf, 'everyone', 'feedback')
    expect([await ana.level(leaf), await bot.level(leaf)]).toEqual(['read', 'feedback'])

    await owner.share(child, 'ana', 'inherit')
    expect(await ana.level(leaf)).toBe('admin')
  })

  test('a change of the default holds from the next call', async () => {
    const { owner, ana } = await team()
    const root = await owner.add()
    expect(await ana.level(root)).toBe('write')
    await owner.call('actor_update', { actor: 'ana', access: 'no_access' })
    expect(await ana.level(root)).toBe('no_access')
  })

  test("a child belongs to its parent's owner, whoever made it", async () => {
    const { owner, ana } = await team()
    const child = await owner.add(await ana.add())
    expect([await ana.level(child), await owner.level(child)]).toEqual(['admin', 'write'])
  })

  test("an agent's root is the owner's, and the agent's share can be taken away", async () => {
    const { owner, bot } = await team()
    const root = await bot.add()
    expect([await owner.level(root), await bot.level(root)]).toEqual(['admin', 'admin'])
    await owner.share(root, 'bot', 'inherit')
    expect(await bot.level(root)).toBe('write')
  })

  test("a link gives its origin's access, and no more", async () => {
    const { owner, ana } = await team()
    const origin = await owner.add()
    const link = await ana.add(0, { origin_id: origin })
    expect(await ana.level(link)).toBe('write')
    await owner.share(origin, 'ana', 'no_access')
    expect(await ana.read({})).toEqual([])
  })

  test("a hidden child is in its parent's progress, but not in its count", async () => {
    const { owner, ana } = await team()
    const root = await owner.add()
    await owner.add(root)
    await owner.share(await owner.add(root, { progress: 1 }), 'ana', 'no_access')
    expect(await ana.read({ id: root })).toMatchObject([{ progress: 0.5, children_count: 1 }])
  })
})

describe('an inbox', () => {
  test("is beyond everyone else's default, an operator's too, until it is shared", async () => {
    const { owner, ana, bot } = await team('admin')
    const draft = await bot.add(await bot.inbox())
    expect([await owner.level(draft), await ana.level(draft)]).toEqual(['no_access', 'no_access'])
    await bot.share(draft, 'ana', 'read')
    expect(await ana.read({})).toMatchObject([{ id: draft, parent_id: null }])
  })

  test('cannot be moved, deleted, archived or made a task', async () => {
    const { ana, refused } = await team()
    const [id, root] = [await ana.inbox(), await ana.add()]
    for (const change of [{ parent_id: root }, { archived: true }, { note: false }]) {
      const update = () => ana.call('creative_update_service', { id, ...change })
      expect(await refused(update)).toBe('conflict')
    }
    expect(await refused(() => ana.remove(id))).toBe('conflict')
  })

  test("what an agent moves from it to the top becomes an agent's root", async () => {
    const { owner, bot } = await team()
    const draft = await bot.add(await bot.inbox())
    await bot.move(draft, 0)
    expect([await owner.level(draft), await bot.level(draft)]).toEqual(['admin', 'admin'])
  })
})

describe('a move or a delete', () => {
  test('a move needs write on the Creative and on the destination', async () => {
    const { owner, ana, refused } = await team()
    const [open, closed] = [await owner.add(), await owner.add()]
    await owner.share(closed, 'ana', 'feedback')
    expect(await refused(() => ana.move(open, closed))).toBe('forbidden')
    expect(await refused(() => ana.move(closed, open))).toBe('forbidden')
    expect(await ana.move(open, await owner.add())).toMatchObject({ success: true })
  })

  test('the top level needs a default of write, of an operator too', async () => {
    const { owner, ana, refused } = await team('feedback')
    const root = await owner.add()
    await owner.share(root, 'ana', 'admin')
    const child = await ana.add(root)
    await owner.call('actor_update', { actor: 'ana', operator: true })
    expect(await refused(() => ana.add())).toBe('forbidden')
    expect(await refused(() => ana.move(child, 0))).toBe('forbidden')
  })

  test.each(['move', 'remove'])('to %s what hides a child needs admin', async (verb) => {
    const { owner, ana, bot, refused } = await team()
    const root = await owner.add()
    const child = await owner.add(root)
    await owner.share(root, 'bot', 'no_access')
    const uncover = () => (verb === 'move' ? ana.move(child, 0) : ana.remove(root))
    expect(await refused(uncover)).toBe('forbidden')

    await owner.share(root, 'ana', 'admin')
    await uncover()
    expect(await bot.level(child)).toBe('write')
  })

  test('admin on a parent is not enough to take over a child that is hidden', async () => {
    const { owner, ana, refused } = await team()
    const [root, own] = [await owner.add(), await ana.add()]
    await owner.share(root, 'ana', 'admin')
    await owner.share(await owner.add(root), 'ana', 'no_access')
    expect(await refused(() => ana.move(root, own))).toBe('forbidden')
  })
})

test('a tree takes 100 levels and not 101, by a create or by a move', async () => {
  const { owner, refused } = await team()
  const chain = [0]
  while (chain.length <= 100) chain.push(await owner.add(chain.at(-1)))
  expect(await refused(() => owner.add(chain[100]))).toBe('too_large')

  const pair = await owner.add()
  await owner.add(pair, { progress: 1 })
  expect(await refused(() => owner.move(pair, chain[99]))).toBe('too_large')
  await owner.move(pair, chain[98])
  expect(await owner.read({ id: chain[1], level: 1 })).toMatchObject([{ progress: 0.5 }])
})
