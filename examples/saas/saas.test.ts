import pg from 'pg'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { setQuota } from './quota.js'
import { startService } from './service.js'
import { addUser } from './users.js'

const SERVER = process.env.PLEACH_TEST_POSTGRES
const PASSWORD = 'four tall lime trees'
const PATIENT = { timeout: 60_000 }

describe.skipIf(!SERVER)('a service with two tenants', () => {
  const admin = new pg.Pool({ connectionString: SERVER, max: 1 })
  const database = `saas_${crypto.randomUUID().slice(0, 8)}`
  let service: Awaited<ReturnType<typeof startService>>
  let baker: User, apprentice: User, mechanic: User

  async function start(indexes: boolean) {
    const databaseUrl = Object.assign(new URL(SERVER ?? ''), { pathname: database }).href
    service = await startService({
      databaseUrl,
      tenantNames: ['bakery', 'garage'],
      port: 0,
      indexes,
    })
  }

  async function restart({ indexes }: { indexes: boolean }) {
    await service.stop()
    await start(indexes)
  }

  async function send(path: string, token: string, body?: object, headers = {}) {
    const response = await fetch(service.url + path, {
      headers: { Authorization: `Bearer ${token}`, Connection: 'close', ...headers },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    })
    return { status: response.status, body: JSON.parse(await response.text()) }
  }

  type User = Awaited<ReturnType<typeof newUser>>

  async function newUser(tenantName: string, name: string) {
    const credentials = { email: `${name}@${tenantName}.example`, password: PASSWORD }
    const tenant = tenantNamed(tenantName)
    await addUser(tenant, name, credentials)
    await setQuota(service.pool, tenantName, 1000)
    const { token } = (await send('/login', '', credentials)).body

    const attempt = (command: string, args: object, headers = {}) =>
      send(`/pleach/api/${command}`, token, args, headers)
    async function call(command: string, args: object) {
      const { status, body } = await attempt(command, args)
      expect(status, JSON.stringify(body)).toBe(200)
      return body
    }
    return {
      token,
      attempt,
      call,
      add: async (description: string, more = {}): Promise<number> =>
        (await call('creative_create_service', { description, ...more })).id,
      titles: async () => titlesOf((await call('creative_list', { state: 'all' })).creatives),
      search: async (words: string) => titlesOf((await send(`/search?q=${words}`, token)).body),
    }
  }

  function tenantNamed(name: string) {
    const tenant = service.tenants.find((one) => one.name === name)
    if (!tenant) throw new Error(`There is no tenant ${name}.`)
    return tenant
  }

  const titlesOf = (tasks: { title: string }[]) => tasks.map(({ title }) => title).sort()
  const sql = async (text: string, ...values: unknown[]) =>
    (await service.pool.query(text, values)).rows
  const entriesOf = (id: number) =>
    sql(`SELECT 1 FROM search_entries WHERE tenant = 'bakery' AND task_id = $1`, id)

  beforeAll(async () => {
    await admin.query(`CREATE DATABASE ${database}`)
    await start(true)
    baker = await newUser('bakery', 'ana')
    apprentice = await newUser('bakery', 'ben')
    mechanic = await newUser('garage', 'ana')
  })

  afterAll(async () => {
    await service.stop()
    await admin.query(`DROP DATABASE ${database}`)
    await admin.end()
  })

  test('only its own login lets anyone in', async () => {
    const login = async (email: string, password: string) =>
      (await send('/login', '', { email, password })).status
    expect(await login('ana@bakery.example', 'a guess')).toBe(401)
    expect(await login('nobody@bakery.example', PASSWORD)).toBe(401)
    expect(await login('', '')).toBe(400)
    expect((await send('/pleach/api/whoami', 'a guess', {})).status).toBe(401)
    expect((await send('/search?q=bread', 'a guess')).status).toBe(401)

    expect(await apprentice.call('whoami', {})).toMatchObject({ actor: { name: 'ben' } })
  })

  test("a tenant gets none of the other's tasks, events or search results", async () => {
    await mechanic.add('Service the van')
    const { next_after: after } = await mechanic.call('event_list', {})
    await baker.add('Service the oven')
    const id = await baker.add('Buy flour')

    expect(await mechanic.titles()).toEqual(['Inbox', 'Service the van'])
    expect((await mechanic.attempt('creative_detail', { id })).status).toBe(404)
    expect((await mechanic.call('event_list', { after })).events).toEqual([])
    await expect.poll(() => baker.search('service'), PATIENT).toEqual(['Service the oven'])
    await expect.poll(() => mechanic.search('service'), PATIENT).toEqual(['Service the van'])
    expect(await mechanic.search('oven')).toEqual([])
  })

  test("the module's table is each tenant's own, has events, and is in its backup", async () => {
    const [dough, tyres] = [await baker.add('Knead'), await mechanic.add('Change the tyres')]
    const { next_after: after } = await baker.call('event_list', {})
    await baker.call('time_log', { id: dough, minutes: 20 })
    expect(await baker.call('time_log', { id: dough, minutes: 317 })).toEqual({ total: 337 })
    expect(await mechanic.call('time_log', { id: tyres, minutes: 5 })).toEqual({ total: 5 })

    const event = { type: 'time_entry.created', actor: 'ana' }
    expect((await baker.call('event_list', { after })).events).toMatchObject([event, event])

    async function backupOf(name: string) {
      let backup = ''
      await tenantNamed(name)
        .workspace.as('owner')
        .backup(() => (text) => void (backup += text))
      return backup
    }
    expect(await backupOf('bakery')).toContain('"minutes":317')
    expect(await backupOf('garage')).not.toContain('"minutes":317')
  })

  describe('an order and its task', () => {
    const order = (reference: string, item: string) => ({ reference, item, note: 'By Friday.' })
    const ordersOf = (reference: string) =>
      sql('SELECT tenant, task_id::int FROM orders WHERE reference = $1 ORDER BY 1', reference)

    test('are committed together', async () => {
      const cake = await baker.call('order_place', order('A-1', 'Cake'))
      const brakes = await mechanic.call('order_place', order('A-1', 'Brakes'))

      expect(await ordersOf('A-1')).toEqual([
        { tenant: 'bakery', task_id: cake.id },
        { tenant: 'garage', task_id: brakes.id },
      ])
      expect(await baker.call('creative_detail', cake)).toMatchObject({ title: 'Cake' })
    })

    test('lose the task when the row is refused, also in a race', async () => {
      const answers = await Promise.all(
        [1, 2, 3, 4, 5, 6].map(() => baker.attempt('order_place', order('A-2', 'Pie'))),
      )

      expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([
        200, 409, 409, 409, 409, 409,
      ])
      expect((await baker.titles()).filter((title) => title === 'Pie')).toHaveLength(1)
    })

    test('lose the row when pleach refuses a later call', async () => {
      const answer = await baker.attempt('order_place', { ...order('A-3', 'Tart'), note: '' })

      expect(answer).toMatchObject({
        status: 400,
        body: { error: expect.stringContaining('content') },
      })
      expect(await ordersOf('A-3')).toEqual([])
      expect(await baker.titles()).not.toContain('Tart')
    })
  })

  test('a quota charges each write once, and stops only the writes of its tenant', async () => {
    await setQuota(service.pool, 'garage', 3)
    const create = (description: string, headers = {}) =>
      mechanic.attempt('creative_create_service', { description }, headers)
    const once = { 'Idempotency-Key': 'wipers' }

    expect((await create('')).status).toBe(400)
    await mechanic.call('order_place', { reference: 'B-1', item: 'Oil', note: 'Today.' })
    await mechanic.call('meta_tool', {
      action: 'run',
      tool_name: 'creative_create_service',
      arguments: { description: 'Lights' },
    })
    expect((await create('Wipers', once)).status).toBe(200)
    expect((await create('Wipers', once)).status).toBe(200)

    expect(await create('Horn')).toMatchObject({ status: 429, body: { code: 'over_quota' } })
    expect(await mechanic.titles()).not.toContain('Horn')
    await mechanic.call('event_list', { after: 0 })
    await baker.add('Sweep')

    await setQuota(service.pool, 'garage', 1000)
    await mechanic.add('Horn')
  })

  test('a search leaves out what the user may not read', async () => {
    const id = await baker.add('Secret recipe')
    await baker.call('creative_share', { id, actor: 'ben', level: 'no_access' })

    await expect.poll(() => baker.search('recipe'), PATIENT).toEqual(['Secret recipe'])
    expect(await apprentice.search('recipe')).toEqual([])
  })

  test('a deactivated user is refused, whose session still lasts', async () => {
    const leaver = await newUser('bakery', 'cy')
    await leaver.add('Sift the icing sugar')
    await expect.poll(() => leaver.search('sift'), PATIENT).toHaveLength(1)

    await tenantNamed('bakery').workspace.as('owner').call('actor_deactivate', { actor: 'cy' })
    expect((await leaver.attempt('whoami', {})).status).toBe(401)
    expect((await send('/search?q=sift', leaver.token)).status).toBe(401)
  })

  test('the index goes on where it stopped, with what changed while it was down', async () => {
    const errors = vi.spyOn(console, 'error')
    const [renamed, deleted] = [await baker.add('Rye loaf'), await baker.add('Stale loaf')]
    const part = await baker.add('Crust of a loaf', { parent_id: deleted })
    await expect.poll(() => baker.search('loaf'), PATIENT).toHaveLength(3)

    await restart({ indexes: false })
    await baker.call('creative_update_service', { id: renamed, description: 'Rye rolls' })
    await baker.call('creative_batch_service', {
      operations: [{ action: 'delete', id: deleted, subtree: true }],
    })
    await baker.add('Spelt rolls')
    expect(await baker.search('rolls')).toEqual([])
    // No event names this entry, so only a rebuild would remove it.
    await sql(`INSERT INTO search_entries VALUES ('bakery', 9000, '')`)

    await restart({ indexes: true })
    await expect.poll(() => baker.search('rolls'), PATIENT).toEqual(['Rye rolls', 'Spelt rolls'])
    expect(await baker.search('loaf')).toEqual([])
    expect([...(await entriesOf(deleted)), ...(await entriesOf(part))]).toEqual([])
    expect(await entriesOf(9000)).toHaveLength(1)
    expect(errors).not.toHaveBeenCalled()
  })

  test("an index whose position is not in the store's log is rebuilt", async () => {
    await restart({ indexes: false })
    await baker.add('Glaze the buns')
    await sql(`INSERT INTO search_entries VALUES ('bakery', 9001, '')`)
    await sql(`UPDATE search_positions SET seq = 1000000 WHERE tenant = 'bakery'`)

    await restart({ indexes: true })
    await expect.poll(() => entriesOf(9001), PATIENT).toEqual([])
    expect(await baker.search('buns')).toEqual(['Glaze the buns'])
  })
})
