import { describe, expect, test } from 'vitest'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'

async function withAna(settings = {}) {
  const workspace = await testWorkspace()
  const ana = { name: 'Ana', kind: 'person', email: 'ana@example.com', ...settings }
  return Object.assign(workspace, { ana: await workspace.call('actor_add', ana) })
}

const namesFor = async (caller) => (await caller.call('actor_list')).actors.map(({ name }) => name)

describe('an actor', () => {
  test('the first use of a store makes its owner, a person and an operator', async () => {
    const { actors } = await (await testWorkspace()).call('actor_list')
    expect(actors).toMatchObject([{ name: 'owner', kind: 'person', operator: true }])
  })

  test.each([{}, { access: undefined, email: undefined, operator: undefined }])(
    'has write access, no email and no rights over others unless given: %o',
    async (unset) => {
      const workspace = await testWorkspace()
      const added = await workspace.call('actor_add', { name: 'bot', kind: 'agent', ...unset })
      const usual = {
        access: 'write',
        email: null,
        operator: false,
        trusted: false,
        private: false,
      }
      expect(added).toMatchObject(usual)
      expect(await workspace.call('actor_update', { actor: 'bot', ...unset })).toMatchObject(usual)
    },
  )

  test('is named by id, name or email, in any letter case, and has its own inbox', async () => {
    const workspace = await withAna()
    const { id, inbox_id } = workspace.ana
    for (const name of [id, 'ana', '@ANA', 'Ana@Example.com']) {
      expect(await workspace.as(name).call('whoami')).toMatchObject({ actor: { id }, inbox_id })
    }
    expect((await workspace.call('whoami')).inbox_id).not.toBe(inbox_id)
  })

  test('loses its old name when it is renamed', async () => {
    const workspace = await withAna()
    await workspace.call('actor_update', { actor: 'ana', name: 'Bea' })
    expect((await workspace.as('bea').call('whoami')).actor.id).toBe(workspace.ana.id)
    expect((await refusalOf(workspace.as('ana').call('whoami'))).code).toBe('unauthenticated')
  })

  test.each([
    [{ name: 'ANA' }, 'conflict'],
    [{ name: 'ana@example.com' }, 'conflict'],
    [{ email: 'ANA@example.com' }, 'conflict'],
    [{ name: '42' }, 'invalid'],
    [{ name: 'Everyone' }, 'invalid'],
    [{ name: 'a,b' }, 'invalid'],
    [{ name: ' ' }, 'invalid'],
    [{ email: 'nowhere' }, 'invalid'],
    [{ operator: true, kind: 'agent' }, 'invalid'],
    [{ trusted: true }, 'invalid'],
    [{ private: true }, 'invalid'],
  ])('%o is refused as %s, and adds nobody', async (fields, code) => {
    const workspace = await withAna()
    const before = await dump(workspace.store)
    const adding = workspace.call('actor_add', { name: 'new', kind: 'person', ...fields })
    expect((await refusalOf(adding)).code).toBe(code)
    expect(await dump(workspace.store)).toEqual(before)
  })
})

describe('operators', () => {
  test.each(['person', 'agent'])('a mere %s manages no actor, even with admin', async (kind) => {
    const ana = (await withAna({ kind, access: 'admin' })).as('ana')
    const adding = await refusalOf(ana.call('actor_add', { name: 'bot', kind: 'agent' }))
    const updating = await refusalOf(ana.call('actor_update', { actor: 'ana', operator: true }))
    expect([adding.code, updating.code]).toEqual(['forbidden', 'forbidden'])
  })

  test('one manages actors for just as long as it is an operator', async () => {
    const workspace = await withAna({ operator: true })
    const add = (name) => workspace.as('ana').call('actor_add', { name, kind: 'agent' })
    expect(await add('first')).toMatchObject({ success: true })
    await workspace.call('actor_update', { actor: 'ana', operator: false })
    expect((await refusalOf(add('second'))).code).toBe('forbidden')
  })

  test('the owner stays one', async () => {
    const workspace = await testWorkspace()
    const demotion = workspace.call('actor_update', { actor: 'owner', operator: false })
    expect((await refusalOf(demotion)).code).toBe('conflict')
  })
})

describe('a private agent', () => {
  async function withPrivateAgent() {
    const workspace = await withAna({ operator: true, access: 'admin' })
    const agent = { name: 'scout', kind: 'agent', email: 'scout@example.com', private: true }
    const { id } = await workspace.call('actor_add', agent)
    const add = async (parent_id = 0) =>
      (await workspace.call('creative_create_service', { description: 'Task', parent_id })).id
    const share = (by, id, actor, level = 'read') =>
      workspace.as(by).call('creative_share', { id, actor, level })
    return { workspace, add, share, references: [String(id), agent.name, agent.email] }
  }

  test('is listed only for its maker and itself', async () => {
    const { workspace } = await withPrivateAgent()
    expect(await namesFor(workspace)).toContain('scout')
    expect(await namesFor(workspace.as('scout'))).toContain('scout')
    expect(await namesFor(workspace.as('ana'))).toEqual(['owner', 'Ana'])
  })

  test('resolves by id, name and email for its maker, and not for another operator', async () => {
    const { workspace, add, share, references } = await withPrivateAgent()
    for (const actor of references) {
      const root = await add()
      const update = workspace.as('ana').call('actor_update', { actor, trusted: true })
      expect((await refusalOf(update)).code).toBe('not_found')
      expect((await refusalOf(share('ana', root, actor))).code).toBe('not_found')
      expect(await share('owner', root, actor)).toMatchObject({ actor: 'scout' })
    }
  })

  test('resolves for others where it is shared, and nowhere else', async () => {
    const { add, share } = await withPrivateAgent()
    const root = await add()
    const [open, closed] = [await add(root), await add(root)]
    await share('owner', root, 'scout')
    await share('owner', closed, 'scout', 'no_access')
    expect(await share('ana', open, 'scout', 'write')).toMatchObject({ success: true })

    const elsewhere = await add()
    await share('owner', elsewhere, 'everyone', 'admin')
    for (const id of [closed, elsewhere]) {
      expect((await refusalOf(share('ana', id, 'scout'))).code).toBe('not_found')
    }
  })
})
