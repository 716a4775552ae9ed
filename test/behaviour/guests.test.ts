import { expect, test } from 'vitest'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

/** A guest with one share, in which ana talks, cy has a task and bot is pinned. */
async function withGuest() {
  const owner = await testWorkspace()
  const ids = {}
  for (const [name, kind, access] of [
    ['ana', 'person', 'write'],
    ['cy', 'person', 'write'],
    ['bystander', 'person', 'read'],
    ['rival', 'person', 'no_access'],
    ['guest', 'person', 'no_access'],
    ['bot', 'agent', 'write'],
    ['rivalbot', 'agent', 'no_access'],
  ]) {
    const email = `${name}@example.com`
    ids[name] = (await owner.call('actor_add', { name, kind, access, email })).id
  }

  const add = async (args) => (await owner.call('creative_create_service', args)).id
  const id = await add({ description: 'Shared' })
  const task = await add({ description: 'Task', parent_id: id })
  const hidden = await add({ description: 'Hidden', parent_id: id })
  await owner.call('creative_share', { id, actor: 'guest', level: 'write' })
  await owner.call('creative_share', { id: hidden, actor: 'guest', level: 'no_access' })
  await owner.call('creative_share', { id: hidden, actor: 'rival', level: 'feedback' })
  await owner.as('rival').call('message_post', { topic_id: hidden, content: 'Ours' })
  await owner.as('ana').call('message_post', { topic_id: task, content: 'Hello' })
  await owner.call('creative_update_service', { id: task, assignee: 'cy' })
  await owner.call('topic_update', { topic_id: id, primary_agent: 'bot' })
  return { owner, guest: owner.as('guest'), id, ids }
}

const namesFor = async (who) => (await who.call('actor_list')).actors.map(({ name }) => name)

test('a guest is told the names of those they work with, and nothing else of them', async () => {
  const { guest, ids } = await withGuest()
  const flags = { operator: false, trusted: false, private: false }
  const blank = { name_only: true, email: null, access: 'no_access', ...flags }
  expect((await guest.call('actor_list')).actors).toEqual([
    { id: 1, name: 'owner', kind: 'person', ...blank },
    { id: ids.ana, name: 'ana', kind: 'person', ...blank },
    { id: ids.cy, name: 'cy', kind: 'person', ...blank },
    (await guest.call('whoami')).actor,
    { id: ids.bot, name: 'bot', kind: 'agent', ...blank },
  ])
})

test('a private message makes its author known only to the guest who gets it', async () => {
  const { owner, guest, id } = await withGuest()
  await owner.call('creative_share', { id, actor: 'everyone', level: 'feedback' })
  const whisper = (to) =>
    owner.as('bystander').call('message_post', { topic_id: id, content: 'Psst', to })

  await whisper('ana')
  expect(await namesFor(guest)).not.toContain('bystander')
  await whisper('guest')
  expect(await namesFor(guest)).toContain('bystander')
})

test.each(['bystander', 'bot'])('%s, who is no guest, gets the whole team', async (name) => {
  const { owner } = await withGuest()
  expect(await owner.as(name).call('actor_list')).toEqual(await owner.call('actor_list'))
})

test('to a guest, an email and one who may not read there are like nobody', async () => {
  const { guest, id, ids } = await withGuest()
  const attempts = [
    (assignee) => guest.call('creative_update_service', { id, assignee }),
    (to) => guest.call('message_post', { topic_id: id, content: 'Psst', to }),
    (primary_agent) => guest.call('topic_update', { topic_id: id, primary_agent }),
    (agent) => guest.call('trigger_set', { creative_id: id, agent }),
  ]
  for (const attempt of attempts) {
    for (const name of ['nobody', 'rival', String(ids.rivalbot), 'ana@example.com'])
      expect((await refusalOf(attempt(name))).message).toBe(
        `There is no person or agent "${name}".`,
      )
  }
  expect((await refusalOf(guest.call('task_list', { agent: 'bot@example.com' }))).code).toBe(
    'not_found',
  )

  const post = await guest.call('message_post', { topic_id: id, content: '@rivalbot hello' })
  expect(JSON.stringify(post)).not.toContain('lacks')
})

test('a guest can still assign, write to and wake those who may read there', async () => {
  const { guest, id, ids } = await withGuest()
  await guest.call('creative_update_service', { id, assignee: ids.cy })
  await guest.call('message_post', { topic_id: id, content: 'Psst', to: 'bystander' })
  const { dispatched } = await guest.call('message_post', { topic_id: id, content: '@bot go' })
  expect(dispatched).toMatchObject([{ agent: 'bot' }])
})

test('a guest with admin access shares by name, and cannot count through the ids', async () => {
  const { guest, ids } = await withGuest()
  const { inbox_id: id } = await guest.call('whoami')
  const share = (actor) => guest.call('creative_share', { id, actor, level: 'read' })

  expect((await refusalOf(share(ids.rival))).code).toBe('not_found')
  expect((await share('ana')).actor).toBe('ana')
})

test("no read tells a guest another's email, or a stranger's name", async () => {
  const { guest, id } = await withGuest()
  for (const { name, kind, input } of COMMANDS.filter((command) => command.kind === 'read')) {
    const aimed = ['id', 'creative_id', 'topic_id', 'topic_ids'].filter((key) => key in input.shape)
    for (const args of [{}, Object.fromEntries(aimed.map((key) => [key, id]))]) {
      const said = await guest.call(name, args).catch((error) => error.toJSON())
      expect(JSON.stringify(said), `${kind} ${name}`).not.toMatch(
        /rival|bystander|(?<!guest)@example/,
      )
    }
  }
})
