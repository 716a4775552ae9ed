import { Container } from 'inversify'
import { describe, expect, onTestFinished, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import {
  addColumn,
  addIndex,
  column,
  defineCommand,
  defineEvents,
  defineModule,
  defineTable,
  openWorkspace,
  pleachModule,
  TOKENS,
} from '../../src/composition/index.js'
import { COMMANDS, MODULES, SCHEMA } from '../../src/domain/workspace/catalog.js'
import {
  backupOf,
  FIRST,
  moduleWith,
  NOTES,
  oldNotes,
  SECOND,
  trash,
} from '../support/host-modules.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

const bodies = async (workspace) => (await workspace.call('rows_list')).map(({ body }) => body)

async function taskIn(workspace) {
  return (await workspace.call('creative_create_service', { description: 'Task' })).id
}

/** The same store, as another process with these modules has it. */
const beside = ({ store }, modules = []) =>
  testWorkspace({ store, modules }).then((other) => Object.assign(other, { store }))

test.for<[string, unknown]>([
  ['insert', { body: 'One row' }],
  ['update', 1],
  ['update', { id: 1, body: 'One row' }],
  ['update', [{ body: 'No id' }]],
  ['delete', 1],
  ['delete', [1]],
])('a table refuses %s of %j, and says what it takes', async ([method, given]) => {
  const slip = defineCommand({
    name: 'slip',
    description: 'Write to a table as a host without types may.',
    input: {},
    kind: 'write',
    run: (_, { tx }) => oldNotes[method](tx, given),
  })
  const workspace = await testWorkspace({ modules: [FIRST], commands: [slip] })
  await workspace.call('rows_add', { row: { body: 'kept' } })

  const { code, message } = await refusalOf(workspace.call('slip'))
  expect([code, message]).toEqual(['invalid', expect.stringContaining(`${method}(tx, [`)])
  expect(await bodies(workspace)).toEqual(['kept'])
})

describe('the rows that belong to something', () => {
  test('stay while their Creative is in the trash, and go when it is purged', async () => {
    const workspace = await testWorkspace({ modules: [FIRST] })
    const id = await taskIn(workspace)
    await workspace.call('rows_add', { row: { creative_id: id, body: 'attached' } })
    await workspace.call('rows_add', { row: { body: 'loose' } })
    await trash(workspace, id)
    expect(await bodies(workspace)).toEqual(['attached', 'loose'])
    expect((await workspace.call('doctor')).problems).toEqual([])

    await workspace.call('purge', { trash: true })
    expect(await bodies(workspace)).toEqual(['loose'])
  })

  test('go with a message that is deleted or purged, and with a topic, also without the module', async () => {
    const pins = defineTable('pins', {
      columns: { topic_id: column.belongsTo('topic') },
      unique: { topic: ['topic_id'] },
    })
    const workspace = await testWorkspace({ modules: [moduleWith([oldNotes, pins])] })
    const plain = await beside(workspace)
    const topic_id = await taskIn(workspace)
    await workspace.call('rows_add', { table: 'pins', row: { topic_id } })
    const ids = []
    for (const body of ['deleted', 'purged', 'last']) {
      ids.push((await workspace.call('topic_message_create', { topic_id, content: body })).id)
      await workspace.call('rows_add', { row: { message_id: ids.at(-1), body } })
    }

    await plain.call('message_delete', { id: ids[0] })
    await plain.call('purge', { message_id: ids[1] })
    expect(await bodies(workspace)).toEqual(['last'])

    await trash(plain, topic_id)
    expect((await plain.call('purge', { trash: true })).also).toEqual({
      host_notes: 1,
      host_pins: 1,
    })
  })

  test('are erased from the journal of a script that wrote them', async () => {
    const workspace = await testWorkspace({ modules: [FIRST] })
    const id = await taskIn(workspace)
    const content = `export default async (input, ctx) => {
      await ctx.call('rows_add', { row: { creative_id: ${id}, body: 'un' + 'sayable' } })
    }`
    await workspace.call('apply', { files: [{ path: 'scripts/note.ts', content }] })
    await workspace.call('run', { script: 'note', wait: '40s' })
    expect(await bodies(workspace)).toEqual(['unsayable'])

    await trash(workspace, id)
    await workspace.call('purge', { trash: true })
    expect(await backupOf(workspace)).not.toContain('unsayable')
  })

  test('are found by doctor when that is missing, and deleted by its repair', async () => {
    const workspace = await testWorkspace({ modules: [FIRST] })
    await workspace.call('rows_add', {
      row: { creative_id: await taskIn(workspace), body: 'fine' },
    })
    await workspace.call('rows_add', { row: { creative_id: 99, body: 'stray' } })

    expect((await workspace.call('doctor')).problems).toEqual([
      {
        table: 'host_notes',
        id: 2,
        problem: 'creative_id is 99, and there is no such creative',
        fixable: true,
      },
    ])
    expect(await bodies(workspace)).toHaveLength(2)
    expect(await workspace.call('doctor', { fix: true })).toMatchObject({ healthy: true })
    expect(await bodies(workspace)).toEqual(['fine'])
  })
})

describe("a module's events", () => {
  async function team(definition) {
    const events = [defineEvents(oldNotes, { subject: 'note', ...definition })]
    const owner = await testWorkspace({ modules: [{ ...FIRST, events }] })
    await owner.call('actor_add', { name: 'member', kind: 'person', access: 'read' })
    await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
    const [shared, other] = [await taskIn(owner), await taskIn(owner)]
    await owner.call('creative_share', { id: shared, actor: 'guest', level: 'read' })
    for (const creative_id of [shared, other, 0])
      await owner.call('rows_add', { row: { creative_id, body: 'Note' } })

    async function idsFor(actor, type = 'note.created', args = {}) {
      const page = await owner.as(actor).call('event_list', { after: 0, ...args })
      return page.events.filter((event) => event.type === type).flatMap(({ ids }) => ids)
    }
    return { owner, other, idsFor }
  }

  test.each([
    [{}, { owner: [1, 2, 3], member: [], guest: [] }],
    [{ audience: 'members' }, { owner: [1, 2, 3], member: [1, 2, 3], guest: [] }],
    [{ creative: 'creative_id' }, { owner: [1, 2, 3], member: [1, 2], guest: [1] }],
    [
      { creative: 'creative_id', audience: 'members' },
      { owner: [1, 2, 3], member: [1, 2, 3], guest: [1] },
    ],
  ])('with %j are listed only to those who may read them', async (definition, expected) => {
    const { idsFor } = await team(definition)
    for (const [actor, ids] of Object.entries(expected))
      expect(await idsFor(actor), actor).toEqual(ids)
  })

  test('are found under their Creative, and not listed by a process that lacks the module', async () => {
    const { owner, other, idsFor } = await team({ creative: 'creative_id' })
    expect(await idsFor('owner', 'note.created', { under: other })).toEqual([2])

    const { events } = await (await beside(owner)).call('event_list', { after: 0 })
    expect(events.map(({ type }) => type)).toContain('creative.created')
    expect(events.map(({ type }) => type)).not.toContain('note.created')
  })

  test('tell of a row that a purge has erased', async () => {
    const { owner, other, idsFor } = await team({ creative: 'creative_id' })
    await trash(owner, other)
    await owner.call('purge', { trash: true })

    expect(await idsFor('owner', 'note.deleted')).toEqual([2])
    expect(await idsFor('guest', 'note.deleted')).toEqual([])
  })
})

describe('hooks', () => {
  test('purge sees what is condemned while the rows are there, and condemn can add to it', async () => {
    const hooked = moduleWith([oldNotes], {
      condemn: async (_, { messageIds }) => void messageIds.add(copyId),
      purge: async ({ tx }, { creativeIds }) => ({
        seen: await oldNotes.count(tx, { index: 'creative', equal: [[...creativeIds]] }),
      }),
    })
    const workspace = await testWorkspace({ modules: [hooked] })
    const [id, topic_id] = [await taskIn(workspace), await taskIn(workspace)]
    const copyId = (await workspace.call('topic_message_create', { topic_id, content: 'A copy' }))
      .id
    await workspace.call('rows_add', { row: { creative_id: id, body: 'Note' } })
    await trash(workspace, id)

    expect((await workspace.call('purge', { trash: true })).also).toEqual({
      seen: 1,
      host_notes: 1,
    })
    expect(await backupOf(workspace)).not.toContain('A copy')
  })

  test('doctor repairs a derived value, deactivate has its say, and afterRestore sees the rows', async () => {
    const restored = []
    const hooked = moduleWith([oldNotes], {
      async doctor(findings) {
        const rows = await oldNotes.find(findings.tx, { index: 'id' })
        await findings.columns(
          oldNotes,
          rows.map((row) => [row, { body: row.body.trim() }]),
        )
      },
      deactivate: async (_, { leaver }) => [
        { what: 'notes', fate: 'kept', count: 1, text: `${leaver.name}'s note` },
      ],
      afterRestore: async (tx) => void restored.push(await oldNotes.count(tx, { index: 'id' })),
    })
    const workspace = await testWorkspace({ modules: [hooked] })
    await workspace.call('rows_add', { row: { body: ' padded ' } })
    expect(await workspace.call('doctor', { fix: true })).toMatchObject({ fixed_count: 1 })
    expect(await bodies(workspace)).toEqual(['padded'])

    await workspace.call('actor_add', { name: 'ana', kind: 'person' })
    const { consequences } = await workspace.call('actor_deactivate', { actor: 'ana' })
    expect(consequences.map(({ text }) => text)).toContain("ana's note")

    const backup = await backupOf(workspace)
    expect(
      await (await testWorkspace({ modules: [hooked] })).restore(() => [backup]),
    ).not.toHaveProperty('warnings')
    expect(restored).toEqual([1])
  })

  test('tick acts as the owner whoever calls it, and says when more is due', async () => {
    const actors = []
    const tick = async (outside) => {
      actors.push(await outside.read(async ({ actor }) => actor.name))
      return { nextAt: Date.parse('2031-01-01T00:00:00Z') }
    }
    const workspace = await testWorkspace({ modules: [defineModule({ name: 'timer', tick })] })
    await workspace.call('actor_add', { name: 'ana', kind: 'person' })
    expect((await workspace.as('ana').call('tick')).next_at).toMatch(/^2031-01-01/)
    expect(actors).toEqual(['owner'])
  })

  test("a kind of attention is listed, and may be named as one of pleach's is", async () => {
    const find = async (_, { after }) => (after < 7 ? [{ id: 7, title: 'An invoice waits' }] : [])
    const attention = [{ kind: 'approval', heading: 'Invoices', find }]
    const workspace = await testWorkspace({ modules: [defineModule({ name: 'bills', attention })] })
    expect((await workspace.call('attention_list')).items).toMatchObject([
      { key: 'host_approval:7' },
    ])
  })

  test('a process that lacks the module names it wherever a hook is missed, and purges nothing', async () => {
    const nothing = async () => []
    const hooks = { doctor: nothing, purge: nothing, deactivate: nothing, afterRestore: nothing }
    const workspace = await testWorkspace({ modules: [moduleWith([oldNotes], hooks)] })
    const plain = await beside(workspace)
    await trash(plain, await taskIn(plain))
    await plain.call('actor_add', { name: 'ana', kind: 'person' })

    const backup = await backupOf(plain)
    expect((await refusalOf(plain.call('purge', { trash: true }))).message).toMatch(
      /module notebook.*Nothing was erased/,
    )
    expect(await backupOf(plain)).toBe(backup)

    const named = [expect.stringContaining('notebook')]
    expect((await plain.call('doctor')).warnings).toEqual(named)
    expect((await (await testWorkspace()).restore(() => [backup])).warnings).toEqual(named)
    const { consequences } = await plain.call('actor_deactivate', { actor: 'ana' })
    expect(consequences.filter(({ what }) => what === 'modules').map(({ text }) => text)).toEqual(
      named,
    )

    await beside(workspace, [FIRST])
    expect(await plain.call('purge', { trash: true })).toMatchObject({ creative_count: 1 })
  })
})

describe('backups', () => {
  const cache = defineTable('cache', { columns: { body: column.text }, transient: true })

  test("leave out a transient table, whose rows do not make a store one in use as others' do", async () => {
    const modules = [moduleWith([oldNotes, cache])]
    const [source, target, used] = await Promise.all(
      [1, 2, 3].map(() => testWorkspace({ modules })),
    )
    for (const workspace of [source, target])
      await workspace.call('rows_add', { table: 'cache', row: { body: 'fleeting' } })
    await used.call('rows_add', { row: { body: 'mine' } })

    const backup = await backupOf(source)
    expect(backup).not.toContain('fleeting')
    await target.restore(() => [backup])
    expect((await refusalOf((await beside(used)).restore(() => [backup]))).message).toMatch(
      /in use/,
    )
  })

  test('hold a table that its module no longer declares, through a restore too', async () => {
    const workspace = await testWorkspace({ modules: [FIRST] })
    await workspace.call('rows_add', { row: { body: 'remembered' } })
    const modules = [defineModule({ name: 'notebook' })]
    const backup = await backupOf(await beside(workspace, modules))
    expect(backup).toContain('remembered')

    const target = await testWorkspace({ modules })
    await target.restore(() => [backup])
    expect(await bodies(await beside(target, [FIRST]))).toEqual(['remembered'])
  })

  test('from before a module get its steps, as their store would', async () => {
    const backup = await backupOf(await testWorkspace())
    const target = await testWorkspace({ modules: [SECOND] })
    expect(await target.call('rows_list', { table: 'tallies' })).toEqual([])
    await target.restore(() => [backup])
    expect(await target.call('rows_list', { table: 'tallies' })).toEqual([{ id: 1, notes: 0 }])
  })

  test('are refused by an earlier version of the module, and by a store laid out for another', async () => {
    const backup = await backupOf(await testWorkspace({ modules: [SECOND] }))
    const target = await testWorkspace({ modules: [FIRST] })
    const before = await backupOf(target)

    expect(await refusalOf(target.restore(() => [backup]))).toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(
        /backup has had the migration step text of the module notebook/,
      ),
    })
    expect((await refusalOf((await beside(target)).restore(() => [backup]))).message).toMatch(
      /other tables than the module notebook/,
    )
    expect(await backupOf(target)).toBe(before)
  })

  test.each(['creatives', 'host_../up', 'host_a b'])('make no table named %s', async (name) => {
    const backup = await backupOf(await testWorkspace({ modules: [FIRST] }))
    const target = await testWorkspace()
    const refusal = await refusalOf(target.restore(() => [backup.replace('host_notes', name)]))
    expect(refusal.message).toMatch(/damaged: the modules in its first line/)
  })
})

describe('names', () => {
  test("a host's module and table may be named as pleach's are", async () => {
    const own = defineTable('creatives', { columns: { body: column.text } })
    const workspace = await testWorkspace({
      modules: [moduleWith([own], { name: 'scripts' })],
      without: ['scripts'],
    })
    await workspace.call('rows_add', { table: 'creatives', row: { body: 'Mine' } })
    expect(await workspace.call('rows_list', { table: 'creatives' })).toEqual([
      { id: 1, body: 'Mine' },
    ])
  })

  test('nothing that pleach stores or offers begins with host_', () => {
    const kinds = MODULES.flatMap(({ attention = [] }) => attention.map(({ kind }) => kind))
    const names = [...SCHEMA.tables, ...COMMANDS, ...MODULES].map(({ name }) => name)
    const subjects = MODULES.flatMap(({ events = [] }) => events.map(({ subject }) => subject))
    expect([...names, ...kinds, ...subjects].filter((name) => name.startsWith('host_'))).toEqual([])
  })

  test('a module cannot take over the table of another that the store has had', async () => {
    const workspace = await testWorkspace({ modules: [FIRST] })
    const refusal = await refusalOf(beside(workspace, [{ ...FIRST, name: 'rival' }]))
    expect(refusal.message).toMatch(/host_notes from the module notebook.*Rename/)
  })
})

describe('mistakes', () => {
  const withTable = (definition, name = 'notes') => [moduleWith([defineTable(name, definition)])]
  const body = column.text
  const step = { name: 'one', changes: [] }
  const pins = defineTable('pins', { columns: { body } })
  const pinEvents = [defineEvents(pins, { subject: 'note' })]
  const withEvents = (...definitions) => [
    {
      ...FIRST,
      events: definitions.map((one) => defineEvents(oldNotes, { subject: 'note', ...one })),
    },
  ]

  test.each([
    [/"My Notes" cannot name a module/, [{ name: 'My Notes' }]],
    [/list of what defineModule gives/, [undefined]],
    [/list of what defineModule gives/, FIRST],
    [/Two modules are named a\./, [{ name: 'a' }, { name: 'a' }]],
    [/Two tables are named host_notes/, [FIRST, { name: 'b', tables: [oldNotes] }]],
    [/Two commands are named rows_add/, [FIRST, { name: 'b', commands: FIRST.commands }]],
    [/tables must be a list/, [{ name: 'a', tables: oldNotes }]],
    [/what defineTable gives/, [{ name: 'a', tables: ['notes'] }]],
    [/"myNotes" cannot name a table/, withTable({ columns: { body } }, 'myNotes')],
    [/cannot name a table/, withTable({ columns: { body } }, 'n'.repeat(41))],
    [/"createdAt" cannot name a column/, withTable({ columns: { createdAt: body } })],
    [/cannot declare the column id/, withTable({ columns: { id: column.integer } })],
    [/has no column/, withTable({ columns: {} })],
    [/column data of host_notes has no type/, withTable({ columns: { data: column.json } })],
    [
      /index by of host_notes must list/,
      withTable({ columns: { body }, indexes: { by: ['bdoy'] } }),
    ],
    [/searchable column/, withTable({ columns: { rank: column.real }, searchable: 'rank' })],
    [/an index must begin with it/, withTable({ columns: NOTES.columns })],
    [/cannot belong to "task"/, withTable({ columns: { task_id: column.belongsTo('task') } })],
    [/two migration steps are named one/, [{ name: 'a', migrations: [step, step] }]],
    [/must be \{ name, changes \}/, [{ name: 'a', migrations: [addIndex(oldNotes, 'message')] }]],
    [
      /not among the module's tables/,
      [{ name: 'a', migrations: [{ ...step, changes: [addIndex(oldNotes, 'message')] }] }],
    ],
    [
      /names the column rank/,
      [{ ...FIRST, migrations: [{ ...step, changes: [addColumn(oldNotes, 'rank', 0)] }] }],
    ],
    [/events must be a list/, [{ name: 'a', tables: [pins], events: pinEvents[0] }]],
    [/what defineEvents gives/, [{ ...FIRST, events: [{ subject: 'note' }] }]],
    [/"note.created" cannot be the subject/, withEvents({ subject: 'note.created' })],
    [/"undefined" cannot be the subject/, withEvents({ subject: undefined })],
    [/subject task is one of pleach's own.*host_task/, withEvents({ subject: 'task' })],
    [/subject log is one of pleach's own/, withEvents({ subject: 'log' })],
    [
      /Two subjects of events are named note/,
      [...withEvents({}), { name: 'b', tables: [pins], events: pinEvents }],
    ],
    [
      /note events are of host_pins, which is not among/,
      [
        { ...FIRST, events: pinEvents },
        { name: 'b', tables: [pins] },
      ],
    ],
    [/events of host_notes are defined twice/, withEvents({}, { subject: 'memo' })],
    [/Creative from "body", which is no integer column/, withEvents({ creative: 'body' })],
    [/ignore "bdoy", which is no column/, withEvents({ ignore: ['bdoy'] })],
  ])('%s is said before the store is opened', async (message, modules) => {
    const store = new MemoryStore()
    expect(await refusalOf(openWorkspace({ store, modules }))).toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(message),
    })
    await expect(store.read(async () => undefined)).rejects.toThrow(/closed/)
  })

  const { body: _, ...others } = NOTES.columns
  test.each([
    [/column body is gone/, { columns: others }],
    [/column body was text, and is integer/, { columns: { ...others, body: column.integer } }],
    [/index body is new or changed.*addIndex/, { unique: { body: ['body'] } }],
    [
      /index message is new or changed/,
      { indexes: { ...NOTES.indexes, message: ['message_id', 'body'] } },
    ],
    [
      /index message is gone/,
      {
        columns: { ...NOTES.columns, message_id: column.integer },
        indexes: { creative: ['creative_id'] },
      },
    ],
    [/become searchable/, { searchable: 'body' }],
  ])('%s is said of a table that changed with no step', async (message, change) => {
    const workspace = await testWorkspace({ modules: [FIRST] })
    expect(
      (await refusalOf(beside(workspace, withTable({ ...NOTES, ...change })))).message,
    ).toMatch(message)
  })
})

test('a container takes modules by their token', async () => {
  const container = new Container()
  container.load(pleachModule)
  container.rebind(TOKENS.Settings).toConstantValue({ store: 'memory:', without: ['skills'] })
  container.bind(TOKENS.Module).toConstantValue(FIRST)

  const workspace = await container.getAsync(TOKENS.Workspace)
  onTestFinished(() => workspace.close())
  expect(await workspace.call('rows_list')).toEqual([])
  expect((await workspace.call('whoami')).without).toEqual(['skills'])
})
