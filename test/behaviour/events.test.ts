import { setImmediate } from 'node:timers/promises'
import { describe, expect, it, vi } from 'vitest'
import {
  column,
  defineCommand,
  defineEvents,
  defineModule,
  defineTable,
  StoreError,
} from '../../src/composition/index.js'
import { eventLog, pendingEvents } from '../../src/domain/core/index.js'
import { backupOf } from '../support/full-workspace.js'
import { gate } from '../support/transactions.js'
import { dump, fakeClock, refusalOf, testWorkspace } from '../support/workspace.js'
import * as z from 'zod'

const HOUR = 3_600_000
const DAY = 24 * HOUR

async function team(options = {}) {
  const clock = fakeClock()
  const owner = await testWorkspace({ clock, ...options })
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
  const add = async (description, args = {}) =>
    (await owner.call('creative_create_service', { description, ...args })).id
  const plan = await add('Plan')
  const task = await add('Task', { parent_id: plan })

  /** The events of some work, a line each. */
  async function heard(work, by = owner, args = {}) {
    const { next_after: after } = await owner.call('event_list')
    await work()
    const { events } = await by.call('event_list', { after, ...args })
    return events.map(({ type, ids, fields, actor }) =>
      [type, ids.join(), fields.join(), actor].filter(Boolean).join(' '),
    )
  }
  return { owner, bot: owner.as('bot'), guest: owner.as('guest'), clock, add, plan, task, heard }
}

describe('what makes an event', () => {
  it('begins with the owner, and holds no text of a user', async () => {
    const { owner, task } = await team()
    await owner.call('topic_message_create', { topic_id: task, content: 'Zebra' })
    await owner.call('creative_update_service', { id: task, description: 'Zebra', tags: 'zebra' })
    const { events, next_after, has_more } = await owner.call('event_list', { after: 0 })

    expect(events[0]).toEqual({
      seq: 1,
      at: '2026-01-01T00:00:00.000Z',
      actor: null,
      actor_id: null,
      type: 'actor.created',
      ids: [1],
      fields: [],
    })
    expect([next_after, has_more]).toEqual([events.at(-1).seq, false])
    const { event_log, pending_events, last_places } = await dump(owner.store)
    expect(JSON.stringify([events, event_log, pending_events, last_places])).not.toMatch(/zebra/i)
  })

  it('names the fields that changed, and what changed as a consequence', async () => {
    const { owner, add, plan, task, heard } = await team()
    const next = await add('Next', { blocked_by: [task] })
    expect(await heard(() => owner.call('creative_complete', { ids: [task] }))).toEqual([
      `creative.updated ${plan},${task} progress,state owner`,
      `creative.updated ${next} open_blockers,state owner`,
    ])
    expect(await heard(() => owner.call('actor_update', { actor: 'bot', access: 'read' }))).toEqual(
      ['actor.updated 2 access owner'],
    )
  })

  it('tells of a blocker that is deleted when done, and that comes back', async () => {
    const { owner, add, task, heard } = await team()
    const next = await add('Next', { blocked_by: [task] })
    await owner.call('creative_complete', { ids: [task] })
    const operations = [{ action: 'delete', id: task }]
    const relisted = `creative.updated ${next} blocked_by owner`
    expect(await heard(() => owner.call('creative_batch_service', { operations }))).toContain(
      relisted,
    )
    expect(await heard(() => owner.call('creative_undelete', { id: task }))).toContain(relisted)
  })

  it('names what reads as archived, though it was on hold already', async () => {
    const { owner, plan, task, heard } = await team()
    const update = (args) => owner.call('creative_update_service', { id: plan, ...args })
    await update({ hold: 'Later' })
    expect(await heard(() => update({ archived: true }))).toContain(
      `creative.updated ${task} state owner`,
    )
  })

  it('is not made by a refusal, a rehearsal, a repeat or a write that changes nothing', async () => {
    const { owner, bot, task, heard } = await team()
    const post = () => owner.call('message_post', { topic_id: task, content: 'Hi', once: 'a' })
    await post()
    const operations = [{ action: 'delete', id: task }]
    const events = await heard(async () => {
      await post()
      await owner.call('actor_update', { actor: 'bot', access: 'write' })
      await owner.call('actor_deactivate', { actor: 'bot', dry_run: true })
      await refusalOf(
        owner.call('creative_batch_service', {
          operations: [...operations, { action: 'delete', id: 999 }],
        }),
      )
    })
    expect(events).toEqual([])

    const parked = await heard(() => refusalOf(bot.call('creative_batch_service', { operations })))
    expect(parked.filter((line) => !line.startsWith('message.'))).toEqual([
      'approval.created 1 bot',
    ])
  })

  it('gives an approved change to the agent, and the decision to the person', async () => {
    const { owner, bot, task, heard } = await team()
    await refusalOf(
      bot.call('creative_batch_service', { operations: [{ action: 'delete', id: task }] }),
    )
    const events = await heard(() => owner.call('approval_approve', { id: 1 }))
    expect(events).toContainEqual(expect.stringMatching(`^creative.deleted ${task} .* bot$`))
    expect(events).toContainEqual(expect.stringMatching(/^approval.updated 1 .*status owner$/))
  })

  it('covers a lapsed claim, a lapsed turn and the post of a cron job', async () => {
    const { owner, bot, clock, plan, task, heard } = await team()
    await bot.call('cron_create', { topic_id: plan, schedule: '0 3 * * *', content: 'Report' })
    await bot.call('creative_ready', { claim: true })
    await owner.call('topic_message_create', { topic_id: task, content: '@bot: Go' })
    await bot.call('task_next', { wait: 0 })
    clock.advance(3 * HOUR)

    const events = await heard(() => owner.tick())
    expect(events).toContain(`creative.updated ${task} assignee`)
    expect(events).toContainEqual(expect.stringMatching(/^task.updated 1 \S*status$/))
    expect(events).toContainEqual(expect.stringMatching(/^message.posted \d+ bot$/))
  })

  it('covers a claim that lapses when its hold ends', async () => {
    const { owner, bot, clock, task, heard } = await team()
    const hold = (reason) => owner.call('creative_update_service', { id: task, hold: reason })
    await bot.call('creative_ready', { claim: true })
    await hold('Later')
    clock.advance(3 * HOUR)
    expect(await heard(() => hold(''))).toEqual([
      `creative.updated ${task} assignee,hold,state owner`,
    ])
  })

  it('makes few events of a bulk write', async () => {
    const { owner, plan } = await team()
    const { next_after: after } = await owner.call('event_list')
    const markdown = '- [ ] One\n  - [ ] Two\n'.repeat(1250)
    await owner.call('creative_import_service', { parent_id: plan, markdown })
    const { events } = await owner.call('event_list', { after })
    expect(events.map(({ ids }) => ids.length)).toEqual([1000, 1000, 500])
  })

  it('plans one tidying for a transaction of thousands of calls', async () => {
    const clock = fakeClock()
    const sleep = vi.spyOn(clock, 'sleep')
    const owner = await testWorkspace({ clock })
    await owner.transaction(async (tx) => {
      for (let at = 0; at < 2000; at++)
        await tx.call('actor_add', { name: `a${at}`, kind: 'agent' })
    })

    expect(sleep.mock.calls.filter(([milliseconds]) => milliseconds === 0)).toHaveLength(1)
    await expect
      .poll(() => owner.store.read((tx) => pendingEvents.find(tx, { index: 'id' })))
      .toEqual([])
  })

  it("covers a host's table, for those who may read its Creative", async () => {
    const invoices = defineTable('invoices', {
      columns: { creative_id: column.integer, paid: column.boolean, seen: column.integer },
    })
    const save = defineCommand({
      name: 'invoice_save',
      description: 'Save an invoice.',
      input: { id: z.int().optional(), creative_id: z.int(), paid: z.boolean(), seen: z.int() },
      kind: 'write',
      async run({ id, ...row }, { tx }) {
        await (id ? invoices.update(tx, [{ id, ...row }]) : invoices.insert(tx, [row]))
        return {}
      },
    })
    const events = defineEvents(invoices, {
      subject: 'invoice',
      creative: 'creative_id',
      ignore: ['seen'],
      verb: ({ cells }) => (cells.paid ? 'paid' : undefined),
    })
    const billing = defineModule({
      name: 'billing',
      tables: [invoices],
      commands: [save],
      events: [events],
    })
    const { owner, guest, plan, task, heard } = await team({ modules: [billing] })
    await owner.call('creative_share', { id: task, actor: 'guest', level: 'read' })
    const saved = (args) => () =>
      owner.call('invoice_save', { creative_id: task, paid: false, seen: 0, ...args })

    expect(await heard(saved({}), guest)).toEqual(['invoice.created 1 owner'])
    expect(await heard(saved({ creative_id: plan }), guest)).toEqual([])
    expect(await heard(saved({ id: 1, seen: 1 }))).toEqual([])
    expect(await heard(saved({ id: 1, paid: true }), guest)).toEqual(['invoice.paid 1 paid owner'])
    expect(await heard(saved({ id: 1, paid: true, creative_id: plan }), guest)).toEqual([
      'invoice.updated 1 creative_id owner',
    ])
  })
})

describe('who hears of what', () => {
  it('gives a guest only the ids that they may read, and what leaves their sight', async () => {
    const { owner, guest, add, task, heard } = await team()
    const share = (level) => () => owner.call('creative_share', { id: task, actor: 'guest', level })
    expect(await heard(() => add('Hidden'), guest)).toEqual([])
    expect(await heard(share('no_access'), guest)).toEqual([])
    expect(await heard(share('read'), guest)).toEqual([`share.changed ${task} owner`])

    const part = await add('Part', { parent_id: task })
    const update = (args) => () => owner.call('creative_update_service', { id: part, ...args })
    expect(await heard(update({ progress: 1 }), guest)).toEqual([
      `creative.updated ${task},${part} progress,state owner`,
    ])
    expect(await heard(update({ parent_id: await add('Elsewhere') }), guest)).toContainEqual(
      expect.stringMatching(`^creative.moved ${part} `),
    )
    expect(await heard(update({ description: 'Secret' }), guest)).toEqual([])
    expect(await heard(share('inherit'), guest)).toEqual([`share.changed ${task} owner`])
    expect(
      await heard(() => owner.call('actor_add', { name: 'new', kind: 'agent' }), guest),
    ).toEqual([])
  })

  it('tells a guest of a share that overrides what everyone has', async () => {
    const { owner, guest, plan, task, heard } = await team()
    await owner.call('creative_share', { id: task, actor: 'everyone', level: 'read' })
    for (const id of [task, plan]) {
      for (const level of ['no_access', 'inherit']) {
        const share = () => owner.call('creative_share', { id, actor: 'guest', level })
        expect(await heard(share, guest)).toEqual([`share.changed ${id} owner`])
      }
    }
  })

  it('names a link, and a task that waits, when their target moves into sight', async () => {
    const { owner, guest, add, plan, task, heard } = await team()
    const origin = await add('Hidden')
    const link = await add(undefined, { parent_id: task, origin_id: origin })
    await owner.call('creative_share', { id: plan, actor: 'guest', level: 'read' })
    const next = await add('Next', { parent_id: plan, blocked_by: [origin] })
    const move = () => owner.call('creative_update_service', { id: origin, parent_id: plan })
    expect(await heard(move, guest)).toEqual(
      expect.arrayContaining([
        `creative.updated ${link} origin_id owner`,
        `creative.updated ${next} blocked_by owner`,
      ]),
    )
  })

  it('keeps a private message to its parties, also once it is deleted', async () => {
    const { owner, bot, guest, task, heard } = await team()
    await owner.call('creative_share', { id: task, actor: 'guest', level: 'feedback' })
    const ofMessages = async (by) =>
      (
        await heard(async () => {
          const { id } = await bot.call('message_post', {
            topic_id: task,
            content: 'Psst',
            to: 'guest',
          })
          await bot.call('message_delete', { id })
        }, by)
      ).flatMap((line) => line.match(/^message\.\w+(?= .* bot$)/) ?? [])

    expect(await ofMessages(guest)).toEqual(['message.posted', 'message.deleted'])
    expect(await ofMessages(owner)).toEqual([])
  })

  it('keeps to one subtree with under, and refuses one that cannot be read', async () => {
    const { owner, guest, add, plan, task, heard } = await team()
    const other = await add('Other')
    const events = await heard(
      async () => {
        await owner.call('topic_message_create', { topic_id: other, content: 'There' })
        await owner.call('topic_message_create', { topic_id: task, content: 'Here' })
        await owner.call('creative_update_service', { id: task, parent_id: other })
        await owner.call('creative_update_service', { id: task, priority: 0 })
      },
      owner,
      { under: plan },
    )
    expect(events.map((line) => line.split(' ', 2).join(' '))).toEqual([
      `creative.moved ${task}`,
      `creative.updated ${plan}`,
    ])
    expect((await refusalOf(guest.call('event_list', { under: plan }))).code).toBe('not_found')
  })

  it('tells of the deletion of what under names, and of its return', async () => {
    const { owner, guest, task, heard } = await team()
    const remove = () =>
      owner.call('creative_batch_service', { operations: [{ action: 'delete', id: task }] })
    expect(await heard(remove, owner, { under: task })).toEqual([
      expect.stringContaining(`creative.deleted ${task}`),
    ])
    expect((await refusalOf(guest.call('event_list', { under: task }))).code).toBe('not_found')

    const back = await heard(() => owner.call('creative_undelete', { id: task }), owner, {
      under: task,
    })
    expect(back).toEqual([expect.stringContaining(`creative.undeleted ${task}`)])
  })

  it("is refused inside the workspace's own transaction, and fails no other reader", async () => {
    const { owner } = await team()
    const begun = gate()
    const other = begun.opened.then(() => owner.call('event_list', { after: 0 }))
    await owner.transaction(async () => {
      begun.open()
      for (let count = 0; count < 2; count++) {
        expect((await refusalOf(owner.call('event_list'))).code).toBe('invalid')
        await setImmediate()
      }
    })
    expect((await other).events).not.toEqual([])
  })

  it('serves a read-only caller', async () => {
    const { owner } = await team()
    const { events } = await owner.call('event_list', { after: 0 }, { readOnly: true })
    expect(events.at(-1).type).toMatch(/^creative\./)
  })
})

describe('reading the log', () => {
  it('gives the same events whatever the limit and the budget', async () => {
    const { owner, add } = await team()
    for (let count = 0; count < 120; count++) await add('Task')
    const whole = (await owner.call('event_list', { after: 0, limit: 1000 })).events

    for (const args of [{ limit: 1 }, { limit: 7 }, { max_chars: 400 }, {}]) {
      const events = []
      for (let page = { next_after: 0, has_more: true }; page.has_more;) {
        page = await owner.call('event_list', { after: page.next_after, ...args })
        expect(JSON.stringify(page).length).toBeLessThanOrEqual(args.max_chars ?? 40_000)
        events.push(...page.events)
      }
      expect(events).toEqual(whole)
    }
  })

  it('names the budget that an event needs', async () => {
    const { owner, plan } = await team()
    const { next_after: after } = await owner.call('event_list')
    await owner.call('creative_import_service', {
      parent_id: plan,
      markdown: '- [ ] A\n'.repeat(99),
    })
    const { min_chars } = await refusalOf(owner.call('event_list', { after, max_chars: 200 }))
    const { events } = await owner.call('event_list', { after, max_chars: min_chars })
    expect(events[0].ids).toHaveLength(99)
  })

  it('numbers an event that commits late after those that were already read', async () => {
    const { owner, add, task } = await team()
    const [lowId] = await owner.store.write((tx) => pendingEvents.reserveIds(tx, 1))
    await add('Quick')
    const { next_after: after } = await owner.call('event_list')
    const late = { source: 'creatives', type: 'creative.updated', ids: [task], fields: ['tags'] }
    await owner.store.write((tx) =>
      pendingEvents.insert(tx, [{ ...late, id: lowId, at: 0, actor_id: 1, former: [] }]),
    )
    expect((await owner.call('event_list', { after })).events).toMatchObject([
      { seq: after + 1, ids: [task] },
    ])
  })

  it('iterates through an outage, until its signal or the close', async () => {
    const faults = []
    const owner = await testWorkspace({ onFault: (error) => faults.push(error.code) })
    const { next_after: after } = await owner.call('event_list')
    const stop = new AbortController()
    const events = owner.events({ after, signal: stop.signal })
    const untilClose = owner.events({ after })

    vi.spyOn(owner.store, 'read').mockRejectedValueOnce(
      new StoreError('unavailable', 'The server is restarting.'),
    )
    const first = events.next()
    await expect.poll(() => faults).toEqual(['unavailable'])
    const { id } = await owner.call('creative_create_service', { description: 'Task' })
    expect((await first).value).toMatchObject({ type: 'creative.created', ids: [id] })

    const second = events.next()
    stop.abort()
    expect((await second).done).toBe(true)

    await untilClose.next()
    const last = untilClose.next()
    await owner.close()
    expect((await last).done).toBe(true)
  })

  it('prunes old events, and tells a reader that fell behind', async () => {
    const { owner, clock, add } = await team()
    const { next_after: upToDate } = await owner.call('event_list')
    clock.advance(29 * DAY)
    const id = await add('Recent')
    await owner.tick()
    expect((await owner.call('event_list', { after: 1 })).events[0].seq).toBe(2)

    clock.advance(2 * DAY)
    await owner.tick()
    expect(await refusalOf(owner.events({ after: upToDate - 1 }).next())).toMatchObject({
      code: 'conflict',
      details: { reason: 'pruned' },
    })
    expect((await owner.call('event_list', { after: upToDate })).events).toMatchObject([
      { ids: [id] },
    ])
    expect((await owner.call('event_list', { after: 0 })).events.map(({ type }) => type)).toEqual([
      'log.pruned',
      'creative.created',
    ])
  })

  it('keeps the log short where nobody reads it and nothing ticks', async () => {
    const { owner, clock, task } = await team()
    const post = () => owner.call('topic_message_create', { topic_id: task, content: 'Hi' })
    for (let count = 0; count < 900; count++) await post()
    clock.advance(31 * DAY)
    for (let count = 0; count < 100; count++) await post()

    const stored = () =>
      owner.store.read(async (tx) => {
        const all = { index: 'id' } as const
        return (await eventLog.count(tx, all)) + (await pendingEvents.count(tx, all))
      })
    await expect.poll(stored).toBe(101)
  })

  it('tells every reader of the source that the store was restored, however far it had come', async () => {
    const { owner, add } = await team()
    const backup = await backupOf(owner)
    await add('After the backup')
    const { next_after } = await owner.call('event_list')

    const restored = await testWorkspace()
    await restored.restore(() => [backup])
    for (let count = 0; count < next_after; count++)
      await restored.call('creative_create_service', { description: 'New' })
    for (const after of [1, next_after]) {
      const { code, details } = await refusalOf(restored.call('event_list', { after }))
      expect([code, details.reason]).toEqual(['conflict', 'restored'])
    }
    const { events } = await restored.call('event_list', { after: 0, limit: 2 })
    expect(events.map(({ type }) => type)).toEqual(['log.restored', 'creative.created'])
    expect((await refusalOf(owner.call('event_list', { after: next_after + 1 }))).code).toBe(
      'conflict',
    )
  })
})
