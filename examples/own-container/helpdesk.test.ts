import { Container } from 'inversify'
import pg from 'pg'
import { type Change, TOKENS } from 'pleach'
import { expect, onTestFinished, test } from 'vitest'
import { customerContainer, POOL } from './helpdesk.js'

const connectionString = process.env.PLEACH_TEST_POSTGRES

test.skipIf(!connectionString)('two customers share a pool, and not their tickets', async () => {
  const pool = new pg.Pool({ connectionString, max: 4 })
  onTestFinished(() => pool.end())
  const host = new Container()
  host.bind(POOL).toConstantValue(pool)

  const changes: Change[] = []
  async function newCustomer() {
    const schema = `customer_${crypto.randomUUID().slice(0, 8)}`
    const container = customerContainer(host, schema, (change) => changes.push(change))
    const workspace = await container.getAsync(TOKENS.Workspace)
    onTestFinished(async () => {
      await workspace.close()
      await pool.query(`DROP SCHEMA ${schema} CASCADE`)
    })
    return workspace.as('owner')
  }
  const [first, second] = [await newCustomer(), await newCustomer()]

  // A container's token cannot know the types of your commands, so the name is a plain string.
  const command: string = 'open_ticket'
  await first.call(command, { subject: 'Printer', question: 'Where is the toner?' })

  expect(changes).toMatchObject([{ command, actor: { name: 'owner' } }])
  expect(JSON.stringify(await first.call('search', { query: 'toner' }))).toContain('Where is')
  expect(JSON.stringify(await second.call('search', { query: 'toner' }))).not.toContain('Where is')
})
