import { describe, expect, test } from 'vitest'
import { childTexts, mortalDrivers, SHARED_STORES } from '../support/mortal-drivers.js'
import { messageTexts } from '../support/program.js'
import { dump } from '../support/workspace.js'

const CALLS = `const part = (description) => ({ description, parent_id: input.id })
const make = async (name) => (await ctx.call('creative_create_service', part(name))).title
const batch = (name) => ctx.call('creative_batch_service', { operations: [{ action: 'create', ...part(name) }] })
const post = async (path) => (await ctx.http('far', path, { method: 'POST' })).json`

const EVERY_KIND = `${CALLS}
const made = [await make('a'), ...(await Promise.all([make('b'), make('c')]))]
await ctx.files.put('out', 'made.txt', made.join(''))
const read = (await ctx.http('far', '/read')).json
const sent = [await post('/kept'), await post('/lost')]
await ctx.sleep('20s')
await ctx.sleep('2h')
const answer = await ctx.ask('Ship it?', { topic_id: input.id })
await batch('d')
const refused = await batch('e').catch((error) => error.message)
return { file: await ctx.files.get('out', 'made.txt'), read, sent, answer, refused }`

const go = (answer?) => ['continue', { run: 1, answer }]

async function decide(owner, decision, more = {}) {
  const { waiting_for } = await owner.call('position', { run: 1 })
  expect(waiting_for).toMatch(/^approval \d+$/)
  await owner.call(decision, { id: Number(waiting_for.split(' ')[1]), ...more })
}

describe.each(SHARED_STORES)('on %s', (_, newStore) => {
  test(
    'a run that is killed before and after each step finishes, and nothing happens twice',
    { timeout: 300_000 },
    async () => {
      const { owner, id, start, pass, requests, kill } = await mortalDrivers(newStore(), EVERY_KIND)
      const position = () => owner.call('position', { run: 1 })
      const killAround = async (commit, call?) => {
        await kill(`before ${commit}`, call)
        await kill(`after ${commit}`, call)
      }

      await kill('after take-up', start)
      for (const step of [1, 2, 3, 4, 5]) await killAround(`step ${step}`)

      // A write that never left is sent on a person's word.
      await killAround('sent')
      await kill('after lost')
      expect(requests()).toEqual(['GET /read', 'GET /read'])
      await kill('after step 6', go())

      // One that arrived is settled with its answer.
      await kill('before step 7')
      await killAround('lost')
      expect((await position()).waiting_for).toContain('outcome was lost')
      await kill('before step 7', go('"by hand"'))
      await kill('after step 7')

      // What is left of the first sleep is by now short enough to be spent in memory.
      await kill('after sleep')
      await killAround('step 8')
      await killAround('sleep')
      pass(2 * 3_600_000)
      await killAround('step 9')

      await killAround('answer')
      await kill('before continue', go('no'))
      await kill('after continue', go('yes'))
      await killAround('step 10')

      await killAround('approval')
      await decide(owner, 'approval_approve')
      await killAround('step 11')
      await kill('after approval')
      await decide(owner, 'approval_reject', { reason: 'Enough.' })
      await killAround('step 12')

      await killAround('step 13')
      await killAround('end')

      expect(await position()).toMatchObject({
        status: 'succeeded',
        steps: 13,
        result: {
          file: 'abc',
          read: { fine: true },
          sent: [{ fine: true }, 'by hand'],
          answer: 'yes',
          refused: expect.stringContaining('is rejected. Enough.'),
        },
      })
      expect(await childTexts(owner, id)).toEqual(['a', 'b', 'c', 'd'])
      expect(requests()).toEqual(['GET /read', 'GET /read', 'POST /kept', 'POST /lost'])
      expect((await messageTexts(owner, id)).join().match(/Ship it/g)).toHaveLength(1)
      expect((await owner.call('doctor', {})).problems).toEqual([])
    },
  )

  test('a stalled driver that wakes after a takeover commits nothing and sends nothing', async () => {
    const body = `${CALLS}\nawait make('a')\nawait post('/once')\nawait batch('b')`
    const { owner, store, id, start, requests, kill, stall } = await mortalDrivers(newStore(), body)
    const expectNoTrace = async (wake) => {
      const before = [await dump(store), requests()]
      await wake()
      expect([await dump(store), requests()]).toEqual(before)
    }

    const atCall = await stall('before step 1', start)
    const aboutToSend = await stall('after sent')
    await expectNoTrace(atCall)

    await kill('after lost')
    const hasSent = await stall('before step 2', go())
    await expectNoTrace(aboutToSend)

    await kill('after lost')
    const aboutToAsk = await stall('before approval', go('{}'))
    await expectNoTrace(hasSent)

    await kill('after approval')
    await decide(owner, 'approval_approve')
    await kill('after end')
    await expectNoTrace(aboutToAsk)

    expect(await owner.call('position', { run: 1 })).toMatchObject({ status: 'succeeded' })
    expect(await childTexts(owner, id)).toEqual(['a', 'b'])
    expect(requests()).toEqual(['POST /once'])
  })
})
