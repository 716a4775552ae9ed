import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import {
  closeBrowser,
  eventually,
  newTab,
  partsOf,
  servedConsole,
  settled,
} from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask } from '../support/program.js'
import { mockService, script, SECRET, shop, whenRun } from '../support/scripts.js'
import { DRAFT } from '../support/skill-drafts.js'
import { refusalOf } from '../support/workspace.js'

afterAll(closeBrowser)

/** What only shows something, or moves the reader's own mark. */
const NO_WRITE = /^(Close the panel|Compare version|Tools and other topics|Mark unread)/

describe.skipIf(!CHROMIUM)('signing in to the console', () => {
  it('takes a link once and a token of a person, and ends on signing out', async () => {
    const { owner, url, link, signIn } = await servedConsole()
    const first = await signIn()
    expect(await first.page.context().cookies()).toMatchObject([
      { httpOnly: true, sameSite: 'Strict' },
    ])
    await first.button('Sign out').click()
    await first.heading('Sign in to pleach').waitFor()
    expect((await owner.call('token_list')).tokens).toEqual([])

    const { page, see, button } = await newTab(url)
    const paste = async (actor) => {
      const { token, id } = await owner.call('token_create', { for: actor, scope: 'full' })
      await page.getByLabel('Or paste your token').fill(token)
      await button('Sign in').click()
      return id
    }
    await page.goto(link)
    await see('a link that was already used')
    expect(page.url()).not.toContain('pleach_')
    await paste('bot')
    await see('bot is an agent')
    const id = await paste(1)
    await see('There are no tasks yet')
    await owner.call('token_revoke', { id })
    await see('Sign in to pleach')
  })

  it('shows a reader no way to write, and nothing that is hidden from them', async () => {
    const { owner, signIn } = await servedConsole()
    await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
    const open = await addTask(owner, 'Open plan')
    const closed = await addTask(owner, 'Zebra plan')
    const gone = await addTask(owner, 'Zebra gone')
    await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: gone }] })
    await owner.call('creative_share', { id: open, actor: 'guest', level: 'read' })
    await owner.call('message_post', { topic_id: open, content: 'Zebra aside', to: ['bot'] })
    await owner.call('message_post', { topic_id: open, content: 'For all' })
    await owner.call('message_post', { topic_id: closed, content: 'Zebra talk' })
    await owner.call('apply', { files: [script('job', 'return 1')] })

    for (const [actor, scope] of [
      ['guest', 'full'],
      [1, 'read'],
    ]) {
      const { page, visit, see } = await signIn('tree', actor, scope)
      for (const [route, text] of [
        [`tree?open=${open}`, 'Waits for'],
        [`topics/${open}`, 'For all'],
        ['search?q=plan', 'Open plan'],
        ['trash', /The trash is empty|Zebra gone/],
        ['runs', /Scripts need read access|Version 1/],
        ['team', 'People and agents'],
      ]) {
        await visit(route)
        await see(text)
        const main = page.getByRole('main')
        const controls = await main
          .locator('button:enabled, select:enabled, textarea')
          .evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent))
        expect
          .soft(
            controls.filter((name) => !NO_WRITE.test(name)),
            `${actor} ${route}`,
          )
          .toEqual([])
        if (actor === 'guest') expect(await page.content()).not.toContain('Zebra')
      }
    }
  })

  it('says that the server is away, and catches up when it is back', async () => {
    const { owner, bot, signIn, stop, startAgain } = await servedConsole()
    const id = await addTask(owner)
    const { page, see, field } = await signIn(`topics/${id}`)
    await field('Message').fill('Half a thought')
    await stop()
    await see('this may be out of date')
    await bot.call('message_post', { topic_id: id, content: 'Said meanwhile' })
    await startAgain()
    await see('Said meanwhile')
    await page.getByText('this may be out of date').waitFor({ state: 'hidden' })
    expect(await field('Message').inputValue()).toBe('Half a thought')
  })
})

describe.skipIf(!CHROMIUM)('what waits for a person', () => {
  it("shows an agent's message without a reload, and runs its batch once approved", async () => {
    const { owner, bot, signIn } = await servedConsole()
    const id = await addTask(owner)
    const { page, see, link, button, submit } = await signIn(`topics/${id}`)
    await see('No messages yet')
    let loads = 0
    page.on('load', () => loads++)
    await bot.call('message_post', { topic_id: id, content: 'I have **a plan**' })
    await page.getByRole('log').getByRole('strong').getByText('a plan').waitFor()

    const children = async () => (await owner.call('creative_children', { id })).creatives
    const ask = (description) =>
      refusalOf(
        bot.call('creative_batch_service', {
          operations: [{ action: 'create', parent_id: id, description }],
        }),
      )
    await ask('Write the notes')
    await link(/Waiting for you ?1 to decide/).click()
    await see('Write the notes')
    await settled(page)
    expect(await children()).toEqual([])
    await button('Approve').click()
    await see('Nothing waits for you')

    await ask('Skip the tests')
    await see('Skip the tests')
    await settled(page)
    await button('Reject').click()
    await submit('Reject', { Why: 'No' })
    await see('Nothing waits for you')
    expect(await children()).toMatchObject([{ title: 'Write the notes' }])
    expect(loads).toBe(0)
  })

  it('promotes a draft in the store, and one in quarantine beside its near-duplicate', async () => {
    const { box, owner, signIn } = await servedConsole()
    await (await box.mcp(['--drafts', 'store'])).call('SkillDraft', DRAFT)
    const { card, see } = await signIn('waiting')
    await partsOf(card('Draft deploy')).button('Promote').click()
    await see('Promoted deploy')
    expect((await owner.call('skill_versions', {})).versions).toMatchObject([{ state: 'active' }])

    await box.run(['skills', 'draft', 'ship', `${DRAFT.description} now`, '-'], {
      input: 'Push it.',
    })
    const draft = partsOf(card('Draft ship'))
    await draft.see('Push it.')
    await draft.see(DRAFT.body)
    await draft.button('Promote').click()
    await see('Nothing waits for you')
    await eventually(() => existsSync(join(box.folder, '.pleach/skills/ship/SKILL.md'))).toBe(true)
  })

  it("takes a credential that a run then uses, and the answer to the run's question", async () => {
    const { owner, signIn } = await servedConsole()
    const service = await mockService()
    const body = "await ctx.http('shop', '/orders')\nreturn ctx.ask('Ship it?')"
    await owner.call('apply', { files: [shop(service), script('job', body)] })
    const { page, visit, see, button, link, field, submit } = await signIn('waiting')
    await page.getByLabel('Credential').fill(SECRET)
    await button('Save the credential').click()
    await see('Nothing waits for you')

    await visit('runs')
    await button('Run job').click()
    await submit('Run')
    await link(/Waiting for you ?1 to decide/).click()
    await see('The script job asks')
    await field('Your answer').fill('Yes')
    await button('Answer').click()
    await whenRun(owner, 1, 'succeeded')
    expect((await owner.call('position', { run: 1 })).result).toBe('Yes')
    expect(service.requests).toMatchObject([{ authorization: `Bearer ${SECRET}` }])
    await visit('runs/1')
    await page.getByRole('img', { name: 'Step 1 succeeded' }).click()
    await see('"status": 200')
    expect(await page.content()).not.toContain('sk-hedge')
  })
})
