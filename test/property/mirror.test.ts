import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { storeAt } from '../../src/composition/store-at.js'
import { openWorkspace } from '../../src/composition/index.js'
import { SCHEMA } from '../../src/domain/workspace/catalog.js'
import { commandSequence, runCommands } from '../../src/testing/index.js'
import { times } from '../support/fuzz-dice.js'
import { Mirror, READERS } from '../support/mirror.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { fakeClock, tempFolder } from '../support/workspace.js'

const STORES = [
  ['memory', 40, () => 'memory:'],
  ['SQLite', 6, () => join(tempFolder(), 'store.db')],
  ['a folder', 4, () => `dir:${tempFolder()}`],
  ...(POSTGRES ? [['Postgres', 3, tempPostgresUrl]] : []),
]

const HOUR = 3_600_000
const symbol = (name) => fc.record({ symbol: fc.constant(name), nth: fc.nat(7) })
const id = symbol('creative')
const call = (name, args, ...actors) =>
  fc.record({
    actor: fc.constantFrom(...(actors.length > 0 ? actors : ['owner', 'owner', 'visitor'])),
    name: fc.constant(name),
    args: fc.record(
      Object.fromEntries(
        Object.entries(args).map(([key, one]) => [
          key,
          one instanceof fc.Arbitrary ? one : fc.constant(one),
        ]),
      ),
      { noNullPrototype: true },
    ),
  })

/** What `commandSequence` leaves out: a guest, the trash, links, schedules and the passing of time. */
const furtherCall = fc.oneof(
  call('creative_create_service', { parent_id: id, description: 'Task' }),
  call('creative_create_service', { description: 'Root' }),
  call('creative_create_service', { parent_id: id, origin_id: id }, 'owner'),
  call('creative_share', { id, actor: 'visitor', level: 'write' }, 'owner'),
  call(
    'creative_share',
    {
      id,
      actor: fc.constantFrom('visitor', 'everyone'),
      level: fc.constantFrom('no_access', 'inherit', 'read'),
    },
    'owner',
  ),
  call('creative_update_service', { id, parent_id: id }),
  call('creative_update_service', { id, blocked_by: fc.tuple(id) }),
  call('creative_update_service', { id, hold: fc.constantFrom('Later', '') }),
  call('creative_update_service', { id, description: fc.constantFrom('Task\nab', 'Task\nba') }),
  call('creative_update_service', {
    id,
    fields: fc.record({ size: fc.nat(2) }, { noNullPrototype: true }),
    external_id: fc.constantFrom('a', 'b'),
  }),
  call('creative_complete', { ids: fc.tuple(id) }),
  call('creative_ready', { claim: true }, 'builder', 'visitor'),
  call(
    'creative_batch_service',
    { operations: fc.tuple(fc.record({ action: fc.constant('delete'), id })) },
    'owner',
  ),
  call('creative_undelete', { id: symbol('trashed') }, 'owner'),
  call('purge', { trash: true }, 'owner'),
  call('message_post', {
    topic_id: id,
    content: 'Aside',
    to: fc.constantFrom('visitor', 'builder'),
  }),
  call('topic_message_create', { topic_id: id, content: '@builder: Go' }),
  call('topic_update', { topic_id: symbol('topic'), archived: fc.boolean() }),
  call('topic_branch', { source_topic_id: id, comment_ids: fc.tuple(symbol('message')) }),
  call('cron_create', { topic_id: id, schedule: '0 * * * *', content: 'Report' }),
  call('hours pass', { hours: fc.constantFrom(1, 3) }),
)

const VISITOR = {
  actor: 'owner',
  name: 'actor_add',
  args: { name: 'visitor', kind: 'person', access: 'no_access' },
}

const scenario = fc
  .tuple(
    commandSequence({ maxLength: 50 }),
    fc.array(furtherCall, { minLength: 50, maxLength: 50 }),
  )
  .map(([usual, further]) => [
    VISITOR,
    ...usual.splice(0, 3),
    ...further.flatMap((one, at) => [one, ...usual.slice(at, at + 1)]),
  ])

/** All that a caller can read, by trying every id that the store holds. */
async function readAll(store, caller) {
  const things = {}
  for (const [subject, read] of Object.entries(READERS)) {
    const table = SCHEMA.tables.find(({ name }) => name === `${subject}s`)
    things[subject] = new Map()
    for (const row of await store.read((tx) => tx.find(table, { index: 'id' }))) {
      const thing = await read(caller, row.id)
      if (thing) things[subject].set(row.id, thing)
    }
  }
  return things
}

test.each(STORES)(
  'a mirror that reads what events name equals the workspace, on %s',
  async (_, runs, url) => {
    const compared = { owner: 0, visitor: 0 }
    await fc.assert(
      fc.asyncProperty(scenario, fc.integer({ min: 1, max: 12 }), async (calls, lag) => {
        const clock = fakeClock()
        const store = await storeAt(url())
        const workspace = await openWorkspace({ store, clock })
        const visitor = workspace.as('visitor')
        const mirrors = {
          owner: new Mirror(workspace),
          visitor: new Mirror(visitor, () => readAll(store, visitor)),
        }

        let count = 0
        const as = (actor) => ({
          async call(name, args) {
            if (count++ > 0 && count % lag === 0)
              for (const mirror of Object.values(mirrors)) await mirror.catchUp({ limit: lag })
            if (name !== 'hours pass') return workspace.as(actor).call(name, args)
            clock.advance(args.hours * HOUR)
            return workspace.tick()
          },
        })

        try {
          await runCommands({ as }, calls)
          for (const [actor, mirror] of Object.entries(mirrors)) {
            await mirror.catchUp()
            const truth = await readAll(store, workspace.as(actor))
            expect(mirror.things, actor).toEqual(truth)
            compared[actor] += truth.creative.size + truth.message.size
          }
        } finally {
          await workspace.close()
        }
      }),
      {
        seed: Number(process.env.PLEACH_FUZZ_SEED ?? 17),
        numRuns: times(runs),
        endOnFailure: true,
      },
    )
    expect(Math.min(...Object.values(compared))).toBeGreaterThan(0)
  },
)
