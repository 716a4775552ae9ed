import { AsyncLocalStorage } from 'node:async_hooks'
import { describe, expect, it } from 'vitest'
import * as z from 'zod'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { defineCommand, openWorkspace, PleachError } from '../../src/composition/index.js'
import { jsonFile, script, scriptWorkspace, whenRun } from '../support/scripts.js'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'

const CREATE = 'creative_create_service'
const BATCH = { operations: [{ action: 'create', description: 'Sow' }] }

const twoTasks = {
  description: 'Add two tasks.',
  input: { note: z.string().optional() },
  kind: 'write',
  async run(_, scope) {
    await scope.call(CREATE, { description: 'One' })
    return scope.call(CREATE, { description: 'Two' })
  },
}
const COMMANDS = [
  defineCommand({ ...twoTasks, name: 'two_tasks' }),
  defineCommand({
    ...twoTasks,
    name: 'guarded_tasks',
    async preview(_, scope) {
      await scope.call('whoami')
      return { summary: 'Add two tasks.', lines: [], creative_ids: [0], facts: [] }
    },
  }),
  defineCommand({
    name: 'relay',
    description: 'Add a task by a call of its own.',
    input: {},
    kind: 'outside',
    readOnly: false,
    run: (_, outside) => outside.call(CREATE, { description: 'Relayed' }),
  }),
  defineCommand({
    name: 'keep_key',
    description: 'Take a key.',
    secrets: ['key'],
    input: { key: z.string() },
    kind: 'write',
    run: async () => ({ success: true }),
  }),
]

const overQuota = () => new PleachError('over_quota', 'The plan is used up.')

const create = (owner) => owner.call(CREATE, { description: 'Sow' })
const tasks = async (owner) =>
  (await dump(owner.store)).creatives.filter(({ title }) => /Sow|One|Two/.test(title))

function lineOf({ command, actor, via, ...call }) {
  const flags = ['writes', 'rehearsal', 'repeat', 'inTransaction'].filter((flag) => call[flag])
  return [command, actor.name, via, ...flags].join(' ')
}

/** A workspace whose middleware notes each call, and then does what `rules.around` says. */
async function watched(options = {}) {
  const calls = []
  const faults = []
  const rules = { around: (_, next) => next() }
  const team = await scriptWorkspace({
    commands: COMMANDS,
    onFault: (fault) => faults.push(fault),
    around: (call, next) => (calls.push(call), rules.around(call, next)),
    ...options,
  })
  const { actor } = await team.owner.call('whoami')
  calls.length = 0

  const seen = () => calls.splice(0).map((call) => lineOf(call).replace(actor.name, 'owner'))
  const refuse = (command) =>
    (rules.around = (call, next) => {
      if (call.command === command && !call.rehearsal) throw overQuota()
      return next()
    })
  return { ...team, calls, faults, rules, seen, refuse }
}

/** As after a conflict at the commit. */
function runWritesTwice(store) {
  const write = store.write.bind(store)
  const conflict = new Error('conflict')
  store.write = async (body) => {
    await write((tx) => body(tx).then(() => Promise.reject(conflict))).catch(() => undefined)
    return write(body)
  }
}

describe('what middleware is told', () => {
  it('is the real actor, however it was spelt, and the arguments as they are read', async () => {
    const { owner, calls } = await watched()
    const actor = await owner.call('actor_add', {
      name: 'Ada',
      email: 'ada@example.com',
      kind: 'person',
    })
    const { id } = await owner.call(CREATE, { description: 'Bed' })
    const { signal } = new AbortController()

    for (const spelling of [actor.id, 'ADA', 'ada@example.com']) {
      await owner.as(spelling).call(CREATE, { description: 'Sow', parent_id: `#${id}` }, { signal })
      expect(calls.at(-1)).toEqual({
        command: CREATE,
        arguments: expect.objectContaining({ description: 'Sow', parent_id: id }),
        actor: expect.objectContaining({ id: actor.id, name: 'Ada', kind: 'person' }),
        via: 'direct',
        writes: true,
        rehearsal: false,
        repeat: false,
        inTransaction: false,
        signal,
      })
    }
  })

  it('holds no secret, also through meta_tool or in arguments that cannot be read', async () => {
    const { owner, calls } = await watched()
    const key = 'hunter2'
    await owner.call('keep_key', { key })
    await owner.call('meta_tool', { action: 'run', tool_name: 'keep_key', arguments: { key } })
    await refusalOf(owner.call('keep_key', { kye: key }))

    expect(calls.map((call) => call.arguments.key)).toEqual([
      '[secret]',
      undefined,
      '[secret]',
      undefined,
    ])
    expect(JSON.stringify(calls)).not.toContain(key)
  })

  it('says how each call came', async () => {
    const { owner, bot, seen } = await watched()
    await bot.call('meta_tool', { action: 'run', tool_name: 'two_tasks' })
    await bot.call('relay')
    await owner.tick()
    await refusalOf(owner.call('token_check', { token: 'nothing' }))

    expect(seen()).toEqual([
      'meta_tool bot direct',
      'two_tasks bot meta_tool writes',
      `${CREATE} bot command writes inTransaction`,
      `${CREATE} bot command writes inTransaction`,
      'relay bot direct writes',
      `${CREATE} bot command writes`,
      'tick owner direct writes',
      expect.stringMatching(/^token_check owner server/),
    ])
  })

  it('leaves out a call with no actor or no command', async () => {
    const { owner, seen } = await watched()
    expect((await refusalOf(owner.as('nobody').call('whoami'))).code).toBe('unauthenticated')
    expect((await refusalOf(owner.call('nothing'))).code).toBe('not_found')
    expect(seen()).toEqual([])
  })

  it('marks a call whose once key is known as a repeat, and a dry run as a rehearsal', async () => {
    const { owner, seen } = await watched()
    for (let time = 0; time < 2; time++) await owner.call(CREATE, { description: 'Sow', once: 'a' })
    for (let time = 0; time < 2; time++) await owner.call('relay', {}, { once: 'b' })
    await refusalOf(owner.call(CREATE, { description: 'Other', once: 'a' }))
    await owner.call('actor_deactivate', { actor: 'bot', dry_run: true })

    expect(seen()).toEqual([
      `${CREATE} owner direct writes`,
      `${CREATE} owner direct writes repeat`,
      'relay owner direct writes',
      `${CREATE} owner command writes`,
      'relay owner direct writes repeat',
      `${CREATE} owner direct writes`,
      'actor_deactivate owner direct writes rehearsal',
    ])
  })

  it('shows a call once when the store starts over, and its inner calls as repeats', async () => {
    const store = new MemoryStore()
    const { owner, seen } = await watched({ store })
    runWritesTwice(store)
    await owner.call('two_tasks')

    const inner = `${CREATE} owner command writes`
    expect(seen()).toEqual([
      'two_tasks owner direct writes',
      ...Array(2).fill(`${inner} inTransaction`),
      ...Array(2).fill(`${inner} repeat inTransaction`),
    ])
  })

  it('runs a list from the outside in', async () => {
    const order = []
    const layer = (name) => async (_, next) => {
      order.push(`${name} in`)
      return next().finally(() => order.push(`${name} out`))
    }
    await (await testWorkspace({ around: [layer('a'), layer('b')] })).call('whoami')
    expect(order).toEqual(['a in', 'b in', 'b out', 'a out'])
  })
})

describe('a host’s transaction', () => {
  it('shows each call as inside it, and as a repeat when the body is run again', async () => {
    const store = new MemoryStore()
    const { owner, seen } = await watched({ store })
    runWritesTwice(store)
    await owner.transaction(async (tx) => {
      await tx.call('two_tasks')
      await tx.as('bot').call('relay')
    })

    const attempt = [
      'two_tasks owner direct writes',
      ...Array(2).fill(`${CREATE} owner command writes`),
      'relay bot direct writes',
      `${CREATE} bot command writes`,
    ]
    expect(seen()).toEqual([
      ...attempt.map((line) => `${line} inTransaction`),
      ...attempt.map((line) => `${line} repeat inTransaction`),
    ])
  })

  it('shows an approved call as inside it', async () => {
    const { owner, bot, seen } = await watched()
    const { approval_id: id } = await refusalOf(bot.call('guarded_tasks'))
    seen()
    await owner.transaction((tx) => tx.call('approval_approve', { id }))
    expect(seen()).toContain('guarded_tasks bot approval writes inTransaction')
  })

  it('is rolled back by a refusal, and goes on if the body catches it', async () => {
    const { owner, refuse } = await watched()
    refuse('relay')
    const both = (onRefusal) =>
      owner.transaction(async (tx) => {
        await tx.call(CREATE, { description: 'Sow' })
        await tx.call('relay').catch(onRefusal)
      })

    expect((await refusalOf(both(undefined))).code).toBe('over_quota')
    expect(await tasks(owner)).toEqual([])
    await both(() => undefined)
    expect(await tasks(owner)).toHaveLength(1)
  })

  it('may be made by middleware', async () => {
    const { owner, bot, rules, seen } = await watched()
    rules.around = async (call, next) => {
      if (call.via !== 'middleware') await owner.transaction((tx) => tx.call('whoami'))
      return next()
    }
    await create(bot)
    expect(seen()).toEqual([`${CREATE} bot direct writes`, 'whoami owner middleware inTransaction'])
  })
})

describe('an approval', () => {
  it('is a rehearsal when it is asked for, and the agent’s call when it is given', async () => {
    const { owner, bot, seen } = await watched()
    const { approval_id: id } = await refusalOf(bot.call('guarded_tasks'))
    expect(seen()).toEqual([
      'guarded_tasks bot direct writes rehearsal',
      'whoami bot command rehearsal inTransaction',
      ...Array(2).fill(`${CREATE} bot command writes rehearsal inTransaction`),
    ])

    await owner.call('approval_approve', { id })
    expect(seen()).toEqual([
      'approval_approve owner direct writes',
      'guarded_tasks bot approval writes',
      'whoami bot command rehearsal inTransaction',
      ...Array(2).fill(`${CREATE} bot command writes inTransaction`),
    ])
  })

  it.each(['guarded_tasks', CREATE])('stays decidable when %s is refused', async (command) => {
    const { owner, bot, refuse } = await watched()
    const { approval_id: id } = await refusalOf(bot.call('guarded_tasks'))
    const before = await dump(owner.store)

    refuse(command)
    expect((await refusalOf(owner.call('approval_approve', { id }))).code).toBe('over_quota')
    expect(await dump(owner.store)).toEqual(before)

    refuse('nothing')
    expect((await owner.call('approval_approve', { id })).status).toBe('approved')
  })
})

describe('a script', () => {
  const ofScript = (lines) => lines.filter((line) => / (script|command|approval)\b/.test(line))

  it('shows each call once, though the run is replayed after its approval', async () => {
    const { owner, bot, run, seen } = await watched()
    const body = `
      await ctx.call('meta_tool', { action: 'run', tool_name: '${CREATE}', arguments: { description: 'A' } })
      await ctx.call('relay')
      await ctx.call('creative_batch_service', ${JSON.stringify(BATCH)})
      await ctx.call('whoami')`
    const started = await run(body, { author: bot, starter: bot, wait: '0s' })
    await whenRun(bot, started.run, 'waiting')
    const { approvals } = await owner.call('approval_list')
    await owner.call('approval_approve', { id: approvals[0].id })
    await whenRun(bot, started.run, 'succeeded')

    expect(ofScript(seen())).toEqual([
      `${CREATE} bot script writes`,
      'relay bot script writes',
      `${CREATE} bot command writes`,
      'creative_batch_service bot script writes rehearsal',
      'creative_batch_service bot approval writes',
      'whoami bot script',
    ])
  })

  it('shows its files, the runs that it starts, and the answers', async () => {
    const { owner, run, rules, seen } = await watched()
    const answers = {}
    rules.around = async (call, next) => (answers[call.command] = await next())
    await owner.call('apply', {
      files: [jsonFile('stores/notes', {}), script('child', 'return 1')],
    })
    await run(`
      await ctx.files.put('notes', 'a.txt', 'hello')
      await ctx.files.get('notes', 'a.txt')
      await ctx.call('${CREATE}', { description: 'A' })
      await ctx.call('run', { script: 'child' })`)

    expect(ofScript(seen())).toEqual([
      'file_write owner script writes',
      'file_read owner script',
      `${CREATE} owner script writes`,
      'run owner script writes',
    ])
    expect(answers[CREATE]).toMatchObject({ id: expect.any(Number) })
  })

  it.each([CREATE, 'relay'])('catches a refusal of %s as any other', async (command) => {
    const { run, refuse } = await watched()
    refuse(command)
    const args = command === CREATE ? "{ description: 'A' }" : '{}'
    const { result } = await run(
      `return ctx.call('${command}', ${args}).catch((error) => error.code)`,
    )
    expect(result).toBe('over_quota')
  })

  it('runs in the asynchronous context of the call that started it', async () => {
    const request = new AsyncLocalStorage()
    const { owner, rules } = await watched()
    const contexts = {}
    rules.around = (call, next) => {
      if (call.command === CREATE) contexts[call.arguments.description] = request.getStore()
      return next()
    }
    const job = script('job', `await ctx.call('${CREATE}', { description: input.name })`)
    await owner.call('apply', { files: [job] })

    await Promise.all(
      ['a', 'b'].map((name) =>
        request.run(name, () =>
          owner.call('run', { script: 'job', input: JSON.stringify({ name }), wait: '40s' }),
        ),
      ),
    )
    expect(contexts).toEqual({ a: 'a', b: 'b' })
  })
})

describe('a refusal', () => {
  it.each([
    [CREATE, { description: 'Sow', once: 'a' }],
    ['meta_tool', { action: 'run', tool_name: CREATE, arguments: { description: 'Sow' } }],
    ['two_tasks', {}],
    ['relay', {}],
  ])('changes nothing, through %s', async (name, args) => {
    const { owner, refuse, faults } = await watched()
    const before = await dump(owner.store)
    refuse(CREATE)

    expect(await refusalOf(owner.call(name, args))).toMatchObject({
      code: 'over_quota',
      exit_code: 10,
    })
    expect(await dump(owner.store)).toEqual(before)
    expect(faults).toEqual([])
  })

  it('keeps to the caller’s budget', async () => {
    const { owner, rules } = await watched()
    rules.around = () => Promise.reject(new PleachError('forbidden', 'No. '.repeat(5000)))
    const refusal = await refusalOf(owner.call('creative_ready', { max_chars: 2000 }))
    expect(JSON.stringify(refusal).length).toBeLessThan(2000)
  })
})

describe('mistaken middleware', () => {
  it('that throws a plain error stops the call, and the caller does not read the error', async () => {
    const { owner, rules } = await watched()
    const cause = new Error('password of the meter')
    rules.around = () => {
      throw cause
    }

    const refusal = await refusalOf(create(owner))
    expect(refusal).toMatchObject({ code: 'internal', cause })
    expect(JSON.stringify(refusal)).toMatch(/middleware failed/)
    expect(JSON.stringify(refusal)).not.toContain('password')
    expect(await tasks(owner)).toEqual([])
  })

  it('that forgets next is named, and cannot call it later', async () => {
    const { owner, rules } = await watched()
    let late
    rules.around = async (_, next) => void (late = next)

    expect((await refusalOf(create(owner))).cause.message).toMatch(/neither called next/)
    expect(late).toThrow(/after it had ended/)
    expect(await tasks(owner)).toEqual([])
  })

  it('that calls next twice runs the command once', async () => {
    const { owner, rules, faults } = await watched()
    rules.around = (_, next) => next().then(next)

    expect(await create(owner)).toMatchObject({ success: true })
    expect(await tasks(owner)).toHaveLength(1)
    expect(faults[0].message).toMatch(/next twice/)
  })

  it('cannot lose the answer, or refuse what is committed', async () => {
    const { owner, rules, faults } = await watched()
    rules.around = async (_, next) => void next()
    expect(await create(owner)).toMatchObject({ success: true })

    rules.around = (_, next) => next().then(() => Promise.reject(overQuota()))
    expect(await create(owner)).toMatchObject({ success: true })
    expect(faults).toMatchObject([{ code: 'over_quota' }])
  })

  it('cannot swallow an error, so half a write is never committed', async () => {
    const half = defineCommand({
      ...twoTasks,
      name: 'half',
      async run(_, scope) {
        await scope.call(CREATE, { description: 'One' })
        throw new Error('half way')
      },
    })
    const whole = defineCommand({
      ...twoTasks,
      name: 'whole',
      run: (_, scope) => scope.call('half'),
    })
    const { owner, rules } = await watched({ commands: [half, whole] })
    const codes = []
    rules.around = (_, next) => next().catch((error) => codes.push(error.code))

    expect((await refusalOf(owner.call('whole'))).cause.message).toBe('half way')
    expect(codes).toEqual(['internal', 'internal'])
    expect(await tasks(owner)).toEqual([])
  })

  it('may call the workspace, and is stopped if it never ends', async () => {
    const { owner, bot, rules, seen } = await watched()
    rules.around = async (call, next) => {
      if (call.via !== 'middleware') await owner.call('whoami')
      return next()
    }
    await create(bot)
    expect(seen()).toEqual([`${CREATE} bot direct writes`, 'whoami owner middleware'])

    rules.around = (_, next) => owner.call('whoami').then(next)
    expect((await refusalOf(create(bot))).message).toMatch(/keeps calling whoami/)
  })

  it.for([
    ['call', (workspace) => workspace.call('whoami')],
    ['transaction', (workspace) => workspace.transaction(async () => undefined)],
    ['backup', (workspace) => workspace.backup(() => () => undefined)],
    ['close', (workspace) => workspace.close()],
  ])('that uses %s inside a transaction is refused, and does not hang', async ([, use]) => {
    const { owner, rules } = await watched()
    rules.around = async (call, next) => {
      if (call.command === CREATE) await use(owner)
      return next()
    }
    expect((await refusalOf(owner.call('two_tasks'))).message).toMatch(/call\.inTransaction/)
    expect(await tasks(owner)).toEqual([])
  })

  it('that is no function is refused on opening', async () => {
    const refusal = await refusalOf(openWorkspace({ store: 'memory:', around: [{}] }))
    expect(refusal.message).toMatch(/around must be a function/)
  })
})

it('closing waits for middleware, and a later call reaches none', async () => {
  const { owner, rules, seen } = await watched()
  let release
  const entered = new Promise((enter) => {
    rules.around = (_, next) => new Promise((resolve) => enter((release = resolve))).then(next)
  })
  const call = owner.call(CREATE, { description: 'Sow' })
  await entered
  const closed = owner.close()
  release()

  expect(await call).toMatchObject({ success: true })
  await closed
  seen()
  expect((await refusalOf(owner.call('whoami'))).code).toBe('unavailable')
  expect(seen()).toEqual([])
})
