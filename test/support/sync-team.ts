import { expect } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { dump, fakeClock, refusalOf, testWorkspace } from './workspace.js'

export const PLAN = `# Door

## Prepare

- [ ] Buy the paint
- [ ] Sand the door

## Finish

- [ ] Hang the door
`

/** An owner, a member, a guest and an agent, with one file that each sync reads and saves. */
export async function syncTeam(markdown?: string, store = new MemoryStore()) {
  const owner = Object.assign(await testWorkspace({ clock: fakeClock(), store }), { store })
  await owner.call('actor_add', { name: 'ana', kind: 'person', access: 'write' })
  await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
  await owner.call('actor_add', { name: 'bot', kind: 'agent', access: 'write' })

  const t = {
    owner,
    text: '',
    call: (...args) => owner.call(...args),
    as: (name: string) => owner.as(name),
    tables: () => dump(store),
    rows: async () => (await t.tables()).creatives.filter(({ path }) => path.startsWith('/')),
    row: async (title: string) => (await t.rows()).find((row) => row.title === title),
    idOf: async (title: string) => (await t.row(title)).id,
    create: async (description: string, more = {}) =>
      (await owner.call('creative_create_service', { description, ...more })).id,
    update: async (title: string, change) =>
      owner.call('creative_update_service', { id: await t.idOf(title), ...change }),
    share: async (title: string, level: string, actor = 'guest') =>
      owner.call('creative_share', { id: await t.idOf(title), actor, level }),
    trash: (id: number, more = {}) =>
      owner.call('creative_batch_service', { operations: [{ action: 'delete', id, ...more }] }),
    render: (name: string, answer) => COMMANDS.find((one) => one.name === name).render(answer),

    async sync(more = {}, by = 'owner') {
      const args = { file: 'tasks.md', markdown: t.text, ...more }
      t.text = args.markdown
      const answer = await owner.as(by).call('creative_sync', args)
      if (!answer.dry_run) t.text = answer.markdown ?? t.text
      return answer
    },
    edit: (from: string, to: string, by = 'owner') =>
      t.sync({ markdown: t.text.replace(from, to) }, by),
    /** Gives the approval that the agent's sync waits as. */
    park: async (more = {}) => (await refusalOf(t.sync(more, 'bot'))).details.approval_id,

    /** Once a sync has seen the file as saved, another writes nothing, and the store is sound. */
    async expectSettled() {
      expect(await t.sync()).toMatchObject({ in_step: true })
      const before = await t.tables()
      expect(await t.sync()).toMatchObject({ in_step: true })
      expect(await t.tables()).toEqual(before)
      expect(JSON.stringify(await owner.call('doctor'))).not.toContain('"problem"')
    },
    async expectRefused(call, code: string, words: string) {
      const before = await t.tables()
      expect(await refusalOf(call())).toMatchObject({ code, error: expect.stringContaining(words) })
      expect(await t.tables()).toEqual(before)
    },
  }
  if (markdown !== undefined) await t.sync({ markdown })
  return t
}
