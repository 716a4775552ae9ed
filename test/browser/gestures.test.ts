import { afterAll, describe, expect, it } from 'vitest'
import { closeBrowser, eventually, partsOf, servedConsole, settled } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask, rootTexts } from '../support/program.js'
import { cutAfter, loseAnswer } from '../support/rough-network.js'
import { DRAFT } from '../support/skill-drafts.js'
import { refusalOf } from '../support/workspace.js'

afterAll(closeBrowser)

const ask = async (bot, description) => {
  const operations = [{ action: 'create', description }]
  return (await refusalOf(bot.call('creative_batch_service', { operations }))).approval_id
}

/** A double click whose second half comes only when the first has had its effect. */
async function slowDoubleClick(page, target, effect, clickCount = 2) {
  await target.click()
  await effect()
  await page.mouse.down({ clickCount })
  await page.mouse.up({ clickCount })
}

/** The writes that the page sends, each once however often it is sent again. */
function writesOf(page) {
  const sent = new Map()
  page.on('request', (request) => {
    const key = request.headers()['idempotency-key']
    if (key) sent.set(key, request.url().split('/').at(-1))
  })
  return async () => {
    await settled(page)
    return [...sent.values()]
  }
}

describe.skipIf(!CHROMIUM)('one gesture in the console', () => {
  it('approves one card, though the next slides under the pointer', async () => {
    const { owner, bot, signIn } = await servedConsole()
    await ask(bot, 'One')
    await ask(bot, 'Two')
    const { page, button } = await signIn('waiting')
    const writes = writesOf(page)

    await eventually(() => button('Approve').count()).toBe(2)
    await slowDoubleClick(page, button('Approve').first(), () =>
      eventually(() => button('Approve').count()).toBe(1),
    )
    expect(await writes()).toEqual(['approval_approve'])
    expect(await rootTexts(owner)).toHaveLength(1)
  })

  it('does not approve a card that came under the pointer when another person decided', async () => {
    const { owner, bot, signIn } = await servedConsole()
    await ask(bot, 'One')
    await ask(bot, 'Two')
    const { page, button } = await signIn('waiting')
    const writes = writesOf(page)
    // A card grows when its effect has loaded.
    await eventually(() => page.getByText('The whole effect: 1 change').count()).toBe(2)
    await button('Approve').first().hover()
    const read = await page.getByRole('article').first().getAttribute('aria-label')

    // The moment in which a new button waits then lasts until the test lets it end.
    await page.evaluate(() => {
      const later = setTimeout
      window.setTimeout = (work, ms) => (ms === 600 ? ((window.settle = work), 0) : later(work, ms))
    })
    await owner.call('approval_reject', { id: Number(/\d+/.exec(read)) })
    await eventually(() => button('Approve').count()).toBe(1)
    await page.mouse.down()
    await page.mouse.up()
    expect(await writes()).toEqual([])

    await page.evaluate(() => window.settle())
    await page.mouse.down()
    await page.mouse.up()
    await eventually(() => rootTexts(owner)).toHaveLength(1)
  })

  it('rejects one draft', async () => {
    const { box, signIn } = await servedConsole()
    const agent = await box.mcp(['--drafts', 'store'])
    await agent.call('SkillDraft', DRAFT)
    await agent.call('SkillDraft', { ...DRAFT, name: 'other', description: 'Prune the hedge' })
    const { page, dialog, button, submit } = await signIn('waiting')
    const writes = writesOf(page)

    await eventually(() => button('Reject').count()).toBe(2)
    await slowDoubleClick(page, button('Reject').first(), () =>
      eventually(
        async () => (await dialog.count()) > 0 || (await button('Reject').count()) < 2,
      ).toBe(true),
    )
    if (await dialog.count()) await submit('Reject')
    expect(await writes()).toEqual(['skill_reject'])
  })

  it('completes a task and leaves it done, with a double click or a held Enter', async () => {
    const { owner, signIn } = await servedConsole()
    const ids = [await addTask(owner, 'Dig'), await addTask(owner, 'Plant')]
    const { page, button } = await signIn()
    const writes = writesOf(page)

    await slowDoubleClick(page, button(/^Complete.*Dig/), () => button(/^Reopen.*Dig/).waitFor())
    await button(/^Complete.*Plant/).focus()
    await page.keyboard.down('Enter')
    await button(/^Reopen.*Plant/).waitFor()
    await page.keyboard.down('Enter')
    await page.keyboard.up('Enter')

    expect(await writes()).toHaveLength(2)
    for (const id of ids) expect((await owner.call('creative_detail', { id })).state).toBe('done')
  })

  it('takes a toast away when the next action begins', async () => {
    const { owner, signIn } = await servedConsole()
    const id = await addTask(owner, 'Dig')
    const { page, button, field, see, visit } = await signIn()
    await button(/^Complete.*Dig/).click()
    await see('Completed "Dig"')

    await button(/^Reopen.*Dig/).click()
    await button(/^Complete.*Dig/).waitFor()
    expect(await page.getByText('Completed "Dig"').count()).toBe(0)

    await button(/^Complete.*Dig/).click()
    await see('Completed "Dig"')
    await visit(`topics/${id}`)
    await field('Message').fill('Done')
    await field('Message').press('Enter')
    await page.getByRole('log').getByText('Done').waitFor()
    expect(await page.getByText('Completed "Dig"').count()).toBe(0)
  })

  it('asks before Esc drops what was typed in a dialog', async () => {
    const { signIn } = await servedConsole()
    const { page, dialog, button, field, see } = await signIn()
    await button('Add').first().click()
    await dialog.waitFor()
    await page.keyboard.press('Escape')
    await dialog.waitFor({ state: 'hidden' })

    await button('Add').first().click()
    await field('Title').fill('Half a thought')
    for (let times = 0; times < 3; times++) await page.keyboard.press('Escape')
    await see('has not been sent')
    expect(await field('Title').inputValue()).toBe('Half a thought')
    await button('Discard it').click()
    await dialog.waitFor({ state: 'hidden' })
  })
})

describe.skipIf(!CHROMIUM)('a lost answer in the console', () => {
  it('is asked for again, and the task is added once', async () => {
    const { owner, signIn } = await servedConsole()
    const { page, button, submit, see } = await signIn()
    await page.route('**/api/creative_create_service', loseAnswer, { times: 1 })
    await button('Add').first().click()
    await submit('Add', { Title: 'Dig' })
    await see('Added "Dig"')
    expect(await rootTexts(owner)).toEqual(['Dig'])
  })

  it('adds once when the person sends again, also to a restarted server', async () => {
    const { owner, signIn, stop, startAgain } = await servedConsole()
    const { page, dialog, button, field, submit, see } = await signIn()
    const repair = await cutAfter(page, 'creative_create_service')
    // It moves the dialog's buttons when it comes.
    const likeIt = partsOf(dialog).link(/Dig/)
    await button('Add').first().click()
    await field('Title').fill('Dig')
    await partsOf(dialog).button('Add').click()
    await see('It is safe to try this again')
    await likeIt.waitFor()

    await repair()
    await stop()
    await startAgain()
    await submit('Add')
    expect(await rootTexts(owner)).toEqual(['Dig'])

    await page.getByText('this may be out of date').waitFor({ state: 'hidden' })
    await button('Add').first().click()
    await field('Title').fill('Dig')
    await likeIt.waitFor()
    await submit('Add')
    expect(await rootTexts(owner)).toEqual(['Dig', 'Dig'])
  })

  it('leaves no token behind that nobody saw', async () => {
    const { owner, signIn } = await servedConsole()
    const { page, dialog, button, see } = await signIn('team')
    await page.route('**/api/token_create', loseAnswer, { times: 1 })
    await button('New token').click()
    await partsOf(dialog).button('Create').click()
    await see('so it was revoked')
    const { tokens } = await owner.call('token_list')
    expect(tokens.filter(({ browser, status }) => !browser && status === 'active')).toEqual([])
  })
})
