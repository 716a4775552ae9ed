import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { defineCommand, PleachError } from '../../src/composition/index.js'
import { ECHO, whenRun } from '../support/scripts.js'
import { addTask, EVERY_STORE, gate, heardWorkspace, tasksOf } from '../support/transactions.js'
import { dump, refusalOf } from '../support/workspace.js'

const CREATE = 'creative_create_service'

const halfWay = defineCommand({
  name: 'half_way',
  description: 'Write, and then refuse.',
  input: {},
  kind: 'write',
  async run(_, scope) {
    await addTask(scope, 'Half')
    throw new PleachError('conflict', 'No further.')
  },
})

const twoSteps = defineCommand({
  name: 'two_steps',
  description: 'Add a task, and post in a topic.',
  input: { topic_id: z.int() },
  kind: 'outside',
  readOnly: false,
  async run({ topic_id }, outside) {
    await addTask(outside, 'Step')
    return outside.call('topic_message_create', { topic_id, content: 'Done.' })
  },
})

async function teamOn(store, options = {}) {
  const team = await heardWorkspace(store, { commands: [halfWay, twoSteps], ...options })
  await team.workspace.call('actor_add', { name: 'ana', kind: 'person', access: 'write' })
  await team.workspace.call('actor_add', { name: 'guest', kind: 'person', access: 'read' })
  await team.workspace.call('actor_add', { name: 'bot', kind: 'agent' })
  team.heard.length = 0
  return team
}

describe.each(EVERY_STORE)('a transaction on %s', (_, newStore) => {
  test('commits the calls of several actors, and tells of them only then', async () => {
    const { workspace, heard } = await teamOn(newStore())
    const { next_after: after } = await workspace.call('event_list')
    const id = await workspace.transaction(async (tx) => {
      const task = await addTask(tx, 'One')
      await tx.as('ana').call('topic_message_create', { topic_id: task.id, content: 'Mine.' })
      await Promise.all([addTask(tx, 'Two'), addTask(tx, 'Three')])
      expect(await tasksOf(tx)).toEqual(['One', 'Three', 'Two'])
      expect(heard).toEqual([])
      return task.id
    })

    const { events } = await workspace.call('event_list', { after })
    expect(events.filter(({ type }) => type === 'message.posted')).toHaveLength(1)
    expect(heard).toEqual([CREATE, 'topic_message_create', CREATE, CREATE])
    expect(await workspace.call('topic_messages', { topic_ids: id })).toMatch(/ana[^]*Mine\./)
    expect((await workspace.call('doctor')).problems).toEqual([])
  })

  test('keeps and tells nothing when its body throws, and gives that error back', async () => {
    const { workspace, heard, store } = await teamOn(newStore())
    const [before, error] = [await dump(store), new RangeError('Mine')]
    const failing = workspace.transaction(async (tx) => {
      await addTask(tx, 'One', { once: 'key' })
      await Promise.all([addTask(tx, 'Two'), Promise.reject(error), addTask(tx, 'Three')])
    })

    await expect(failing).rejects.toBe(error)
    expect(await dump(store)).toEqual(before)
    expect(heard).toEqual([])
  })

  test('goes on after a caught refusal that wrote nothing, also for a holder of claims', async () => {
    const { workspace } = await teamOn(newStore())
    await addTask(workspace, 'Claimed')
    await workspace.as('bot').call('creative_ready', { claim: true })

    const codes = await workspace.as('bot').transaction(async (tx) => {
      const refusals = [
        await refusalOf(tx.call('creative_update_service', { id: 999, description: 'None' })),
        await refusalOf(addTask(tx.as('guest'), 'Not mine', { readOnly: true })),
        await refusalOf(addTask(tx.as('nobody'), 'Not mine')),
        await refusalOf(tx.call(CREATE, { descripton: 'Misspelt' })),
      ]
      await addTask(tx, 'Kept')
      return refusals.map(({ code }) => code)
    })
    expect(codes).toEqual(['not_found', 'forbidden', 'unauthenticated', 'invalid'])
    expect(await tasksOf(workspace)).toEqual(['Claimed', 'Kept'])
  })

  test.each([
    ['half_way', {}],
    ['two_steps', { topic_id: 999 }],
    ['actor_deactivate', { actor: 'ana', dry_run: true }],
  ])('commits nothing once %s was stopped after a write', async (name, args) => {
    const { workspace, store } = await teamOn(newStore())
    const before = await dump(store)
    const refusal = await refusalOf(
      workspace.transaction(async (tx) => {
        await refusalOf(tx.call(name, args))
        expect((await refusalOf(addTask(tx, 'Later'))).code).toBe('conflict')
      }),
    )

    expect(refusal).toMatchObject({ code: 'conflict', error: expect.stringContaining(name) })
    expect(await dump(store)).toEqual(before)
  })

  test('refuses the workspace itself in its body, while other callers wait their turn', async () => {
    const { workspace } = await teamOn(newStore())
    const begun = gate()
    const other = begun.opened.then(() => addTask(workspace, 'Other'))
    await workspace.transaction(async (tx) => {
      begun.open()
      for (const misuse of [
        () => workspace.as('ana').call('whoami'),
        () => addTask(workspace, 'Outer'),
        () => workspace.transaction(async () => 1),
        () => workspace.backup(() => () => undefined),
        () => workspace.tick(),
        () => workspace.close(),
      ])
        expect((await refusalOf(misuse())).error).toContain('inside its own transaction')
      await addTask(tx, 'Inner')
    })

    await other
    expect(await tasksOf(workspace)).toEqual(['Inner', 'Other'])
  })

  test('is rolled back if a call is not awaited, and takes no call after its end', async () => {
    const { workspace } = await teamOn(newStore())
    const hasty = workspace.transaction(async (tx) => {
      await addTask(tx, 'Awaited')
      void addTask(tx, 'Not awaited')
    })
    expect((await refusalOf(hasty)).error).toContain(`before ${CREATE} had answered`)

    const ended = await workspace.transaction(async (tx) => tx)
    expect((await refusalOf(addTask(ended, 'Late'))).error).toContain('has ended')
    expect(await tasksOf(workspace)).toEqual([])
  })

  test('is waited for by close, and refused after it', async () => {
    const { workspace, heard } = await teamOn(newStore())
    const [begun, closing] = [gate(), gate()]
    const running = workspace.transaction(async (tx) => {
      begun.open()
      await closing.opened
      await addTask(tx, 'Last')
    })
    await begun.opened
    const closed = workspace.close()
    closing.open()

    await Promise.all([running, closed])
    expect(heard).toEqual([CREATE])
    expect((await refusalOf(workspace.transaction(async () => 1))).code).toBe('unavailable')
  })
})

describe('a transaction', () => {
  test('tells once of a body that the store ran twice', async () => {
    const store = new MemoryStore()
    const { workspace, heard } = await teamOn(store)
    const write = store.write.bind(store)
    store.write = async (body) => {
      await write((tx) => body(tx).then(() => Promise.reject(new Error('Conflict')))).catch(() => 0)
      return write(body)
    }

    let runs = 0
    await workspace.transaction((tx) => addTask(tx, `Attempt ${++runs}`))
    expect(heard).toEqual([CREATE])
    expect(await tasksOf(workspace)).toEqual(['Attempt 2'])
  })

  test('runs outside commands that only read and write, and keeps their once keys', async () => {
    const { workspace } = await teamOn(new MemoryStore())
    const { id } = await addTask(workspace, 'Topic')
    const attempt = () =>
      workspace.transaction(async (tx) => [
        await tx.call('two_steps', { topic_id: id }, { once: 'steps' }),
        await tx.call('meta_tool', {
          action: 'run',
          tool_name: 'creative_import_service',
          arguments: { markdown: '- [ ] Imported', parent_id: id, once: 'import' },
        }),
      ])

    expect(await attempt()).toEqual(await attempt())
    expect(await tasksOf(workspace)).toEqual(['Imported', 'Step', 'Topic'])
  })

  test('starts a script once it has committed', async () => {
    const { workspace } = await teamOn(new MemoryStore())
    const { run } = await workspace.transaction(async (tx) => {
      await tx.call('apply', { files: [ECHO] })
      return tx.call('run', { script: 'echo' })
    })
    expect((await whenRun(workspace, run, 'succeeded')).run).toBe(run)
  })

  test('refuses by name what waits or cannot be rolled back, and goes on', async () => {
    const quarantine = { list: async () => [], read: async () => undefined }
    const fetchIt = defineCommand({
      name: 'fetch_it',
      description: 'Send a request.',
      input: {},
      kind: 'outside',
      readOnly: true,
      run: (_, { services }) => services.network.send({}, 1),
    })
    const network = { send: () => expect.unreachable() }
    const options = { skills: { quarantine }, commands: [fetchIt], network }
    const { workspace } = await teamOn(new MemoryStore(), options)

    await workspace.transaction(async (tx) => {
      const { id } = await addTask(tx, 'Kept')
      for (const [name, args, why] of [
        ['topic_wait', { topic_id: id, wait: 5 }, 'wait'],
        ['task_next', {}, 'timed work'],
        ['tick', {}, 'timed work'],
        ['fetch_it', {}, 'request'],
        ['SkillDraft', { name: 'prune', description: 'Use to prune.', body: 'Cut.' }, 'files'],
        ['creative_batch_service', { operations: [{ action: 'delete', id }] }, 'approval'],
      ] as const) {
        const { error } = await refusalOf(tx.as('bot').call(name, args))
        expect(error).toMatch(new RegExp(`^${name} cannot be part of a transaction.*${why}`))
      }
    })
    expect(await tasksOf(workspace)).toEqual(['Kept'])
    expect((await workspace.call('approval_list')).approvals).toEqual([])
  })

  test('passes each call through the middleware and the rule on actors', async () => {
    const seen = []
    const around = (call, next) => (seen.push(call.command), next())
    const { workspace } = await heardWorkspace(new MemoryStore(), { around, requireActor: true })
    await workspace.transaction(async (tx) => {
      expect((await refusalOf(addTask(tx, 'By nobody'))).code).toBe('unauthenticated')
      await addTask(tx.as('owner'), 'One')
    })
    expect(seen).toEqual([CREATE])
  })

  test.each([
    [undefined, {}, 'takes a function'],
    [async () => 1, { withn: {} }, 'no option withn'],
    [async () => 1, { within: {} }, 'cannot join'],
  ])('refuses a bad body or option: %#', async (body, options, text) => {
    const { workspace } = await heardWorkspace(new MemoryStore())
    expect((await refusalOf(workspace.transaction(body, options))).error).toContain(text)
  })
})
