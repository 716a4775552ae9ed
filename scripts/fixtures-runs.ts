import { setTimeout } from 'node:timers/promises'
import type { Workspace } from '../src/composition/index.js'
import type { Read, Stage } from './fixtures-stage.js'

const SCRIPTS = {
  job: "await ctx.files.put('out', 'a.txt', 'é'); return ctx.ask('Go?')",
  stock: "await ctx.log('Counting'); return (await ctx.http('shop', '/stock')).json",
  broken: "return ctx.call('creative_detail', { id: 999 })",
  nap: "await ctx.sleep(60_000); return 'rested'",
  plan: "return ctx.call('creative_import_service', { parent_id: 0, markdown: '- [ ] Planned' })",
  order: "return ctx.http('shop', input.path, { method: 'POST', body: 'one' })",
}

const DEFINITIONS = {
  'connections/shop': {
    base_url: 'https://shop.example.com',
    headers: { 'X-Key': '{credential}' },
  },
  'stores/out': {},
  'triggers/yearly': { script: 'stock', on: 'cron', schedule: '0 9 1 6 *' },
  'triggers/hook': { script: 'stock', on: 'webhook' },
  'triggers/asked': { script: 'stock', on: 'message', contains: 'how many' },
  'triggers/shipped': { script: 'stock', on: 'completed' },
}

const script = (name: string, body: string) => ({
  path: `scripts/${name}.ts`,
  content: `export default async (input, ctx) => { ${body} }`,
})

/** Each kind of entity and trigger, and a run in each status and each wait. */
export async function seedRuns(owner: Workspace, stage: Stage): Promise<Read[]> {
  const files = [
    ...Object.entries(SCRIPTS).map(([name, body]) => script(name, body)),
    ...Object.entries(DEFINITIONS).map(([name, definition]) => ({
      path: `${name}.json`,
      content: JSON.stringify(definition),
    })),
  ]
  await owner.call('apply', { files: [...files, script('old', 'return 1')] })
  await owner.call('apply', { files, prune: true })
  await owner.call('lock', { name: 'job', reason: 'In use' })
  await owner.call('credential_set', { connection: 'shop', value: 'not a real key' })

  // Resolves once the run has ended or is parked.
  const run = async (name: string, more = {}, starter = owner) => {
    const { run: id } = await starter.call('run', { script: name, ...more })
    for (let status = 'running'; status === 'running'; await setTimeout(20))
      ({ status } = await starter.call('position', { run: id }))
    return id
  }
  await run('job')
  await run('stock')
  await run('broken')
  await run('nap')
  await run('stock', { debug: true })
  await run('plan', {}, owner.as('builder'))
  await run('order', { input: { path: '/lost' } })
  await owner.call('abort', { run: await run('nap') })
  const asking = await run('job')

  await stage.untilHeld(() => owner.call('run', { script: 'order', input: { path: '/slow' } }))
  stage.holdNewDrivers()
  await stage.untilHeld(() => owner.call('continue', { run: asking, answer: 'Yes' }))
  await stage.untilHeld(() => owner.call('run', { script: 'stock' }))

  return [
    ['file_read', { store: 'out', name: 'a.txt' }],
    ['describe', {}],
    ['sessions', {}],
    ['history', {}],
    ['history', { run: 1 }],
    ['inspect', { run: 2, step: 2 }],
  ]
}
