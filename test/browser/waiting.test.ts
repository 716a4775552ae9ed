import { afterAll, describe, expect, it } from 'vitest'
import { barriersOn, closeBrowser, partsOf, servedConsole, settled } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { jsonFile, mockService, script, whenRun } from '../support/scripts.js'

afterAll(closeBrowser)

const INTAKE = `await ctx.call('creative_create_service', { description: 'Crash on save' })
const sent = await ctx.http('desk', '/tickets', { method: 'POST', body: input })
if (!sent.ok) throw new Error('The desk refused it')`

/** A help desk that gives these statuses and then 200. For 0 it hangs up. */
async function withDesk(body, ...statuses) {
  const served = await servedConsole()
  const desk = await mockService((request, response) => {
    const status = statuses.shift() ?? 200
    return status === 0 ? request.socket.destroy() : response.writeHead(status).end('{}')
  })
  const files = [jsonFile('connections/desk', { base_url: desk.url }), script('job', body)]
  await served.owner.call('apply', { files })
  await served.owner.call('run', { script: 'job', input: { ticket: 'T-7' }, 'no-wait': true })
  return { ...served, desk }
}

async function expectFit(page, name) {
  expect(await barriersOn(page)).toEqual([])
  const size = page.viewportSize()
  await page.setViewportSize({ width: 320, height: 900 })
  await settled(page)
  const overflow = await page
    .locator('.scroller.column')
    .evaluate((one) => one.scrollWidth - one.clientWidth)
  expect(overflow, name).toBe(0)
  await page.setViewportSize(size)
}

describe.skipIf(!CHROMIUM)('what waits, in the console', () => {
  it('leads from a failed run to its 401, and retries it without filing the bug again', async () => {
    const { owner, signIn, desk } = await withDesk(INTAKE, 401)
    const { page, see, link, button, visit } = await signIn()
    await link(/Waiting for you ?1/).click()
    await see('The desk refused it')
    await link('Open the run').click()
    await page.getByRole('img', { name: 'Step 2 failed' }).waitFor()
    for (const text of ['The service answered 401.', 'T-7', 'started by owner']) await see(text)
    await expectFit(page, 'failed')

    await button('Retry').click()
    await whenRun(owner, 1, 'succeeded')
    await page.getByRole('img', { name: 'Step 3 succeeded' }).waitFor()
    expect(desk.requests).toHaveLength(2)
    expect(
      (await owner.call('creative_children', {})).creatives.filter(
        ({ title }) => title === 'Crash on save',
      ),
    ).toHaveLength(1)
    await visit('waiting')
    await see('Nothing waits for you')
  })

  it('asks which version a retry is to use, once the script is fixed', async () => {
    const { owner, signIn } = await withDesk("throw new Error('A slip')")
    await whenRun(owner, 1, 'failed')
    await owner.call('apply', { files: [script('job', 'return 1')] })
    const { button, submit } = await signIn('runs/1')
    await button('Retry').click()
    await submit('Retry')
    expect(await whenRun(owner, 1, 'succeeded')).toMatchObject({ version: 2 })
  })

  it('shows a lost write, and gives no green tick to an answer that was typed in', async () => {
    const { signIn } = await withDesk(INTAKE, 0)
    const { page, see, link, button, field } = await signIn('waiting')
    await see('does not know whether a write arrived')
    await link('Open the run').click()
    await field('What the service answered').fill('{}')
    await expectFit(page, 'lost')
    await button('It arrived: go on').click()
    await page.getByRole('img', { name: 'Step 2 is said to have arrived' }).waitFor()
  })

  it("answers an agent's question with one click, and shows a mention until it is dismissed", async () => {
    const { owner, signIn } = await servedConsole()
    await owner.call('actor_add', { name: 'coder', kind: 'agent' })
    const coder = owner.as('coder')
    const { id } = await owner.call('creative_create_service', { description: 'Store the orders' })
    await coder.call('creative_update_service', { id, assignee: 'me' })
    const choices = [
      'SQLite',
      'Postgres, with a replica in each of the three regions that we serve',
    ]
    await coder.call('question_ask', { text: 'Which **database**?', choices })
    await coder.call('message_post', { topic_id: id, content: '@owner The schema is drafted.' })

    const { page, see, button } = await signIn('waiting')
    await see('The schema is drafted.')
    await button('SQLite').waitFor()
    await expectFit(page, 'questions')
    await button('SQLite').click()
    await button('Dismiss').click()
    await see('Nothing waits for you')
    expect(JSON.stringify(await coder.call('task_next'))).toMatch(/"content":"SQLite"/)
  })

  it('does not let a late answer settle the next question', async () => {
    const body = "await ctx.ask('Deploy to staging?')\nreturn ctx.ask('Wipe the cache?')"
    const { owner, signIn } = await withDesk(body)
    const { page, see, button, field } = await signIn('waiting')
    await field('Your answer').fill('yes')
    await page.route('**/api/question_answer', async (route) => {
      await owner.call('continue', { run: 1, answer: 'no' })
      await route.continue()
    })
    await button('Answer').click()
    await see('may have been answered already')
    expect((await owner.call('position', { run: 1 })).waiting_for).toContain('Wipe the cache?')
  })

  it('has a plain card for a notice, which only a full token may dismiss', async () => {
    const { owner, bot, signIn } = await withDesk("throw new Error('A slip')")
    const { id } = await owner.call('creative_create_service', { description: 'Plan' })
    await owner.call('message_post', { topic_id: id, content: '@bot go' })
    const { task_id } = await bot.call('task_next')
    await bot.call('task_finish', { task_id, error: `Out of credit ${'x'.repeat(80)}` })

    const reader = await signIn('waiting', 'owner', 'read')
    await reader.see('Out of credit')
    expect(await reader.button('Dismiss').count()).toBe(0)

    const { page, card, see } = await signIn('waiting')
    await see('A slip')
    await see('Out of credit')
    await expectFit(page, 'notices')
    await partsOf(card(/^Turn 1 of bot failed/))
      .button('Dismiss')
      .click()
    await card(/^Turn 1/).waitFor({ state: 'detached' })
    expect((await owner.call('attention_list')).items).toMatchObject([{ key: 'failed_run:1' }])
  })
})
