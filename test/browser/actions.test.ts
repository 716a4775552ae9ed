import { afterAll, describe, expect, it } from 'vitest'
import {
  closeBrowser,
  eventually,
  partsOf,
  PIXEL,
  servedConsole,
  settled,
} from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask, messageTexts } from '../support/program.js'
import { script, whenRun } from '../support/scripts.js'
import { beads } from '../support/tracker-files.js'

afterAll(closeBrowser)

const detail = (owner, id) => owner.call('creative_detail', { id })
const titlesUnder = async (owner, id?) =>
  (await owner.call('creative_children', { id })).creatives.map(({ title }) => title)

describe.skipIf(!CHROMIUM)('the tree in the console', () => {
  it('adds, edits, tags, shares, blocks, completes, finds, deletes and brings back', async () => {
    const { owner, signIn } = await servedConsole()
    const first = await addTask(owner, 'Dig')
    const { page, dialog, see, button, link, submit, visit } = await signIn()
    await button('Add').click()
    await submit('Add', { Title: 'Plant', Description: 'Hazel', Priority: 'P1 High' })
    await link(/^Plant/).click()
    await page.waitForURL(/open=/)
    const id = Number(page.url().split('open=')[1])
    await button('Edit').click()
    await submit('Save', { Description: 'Plant\n\nHawthorn' })
    await button('Change the tags').click()
    await submit('Save', { Tags: 'hedge, spring' })
    await button('Share').click()
    await partsOf(dialog).button('Share').click()
    await dialog.getByRole('listitem').getByText('bot').waitFor()
    await button('Close').click()
    await button('Add a blocker').click()
    await partsOf(dialog).button(/^Dig/).click()
    await see(`waits for #${first}`)
    await dialog.waitFor({ state: 'hidden' })
    await page.getByLabel('Assignee').selectOption('bot')
    await eventually(() => detail(owner, id)).toMatchObject({
      description: 'Plant\n\nHawthorn',
      priority: 1,
      tags: ['hedge', 'spring'],
      blocked_by: [first],
      assignee: 'bot',
      shares: [{ actor: 'bot', level: 'read' }],
    })

    await button('Close the panel').click()
    await link('Blockers').click()
    await link(new RegExp(`Plant ?, waits for ${first}`)).waitFor()
    await link('Board').click()
    await partsOf(page.getByRole('region', { name: 'Blocked' })).see('Plant')
    await link('Dig').click()
    await button('Complete').click()
    await button('Close the panel').click()
    await partsOf(page.getByRole('region', { name: 'Done' })).see('Dig')
    expect((await detail(owner, first)).state).toBe('done')

    await page.getByRole('searchbox').fill('hawthorn')
    await page.keyboard.press('Enter')
    await link(/Plant.*Hawthorn/).click()
    await link('spring').click()
    await see(/^Tagged/)
    await link(/Plant/).click()
    await button('Delete').click()
    await see('Nothing matches')
    expect(await titlesUnder(owner)).toEqual(['Dig'])
    await visit('trash')
    await button('Bring back Plant').click()
    await see('The trash is empty')
    expect(await titlesUnder(owner)).toEqual(['Dig', 'Plant'])
  })

  it('moves a row by Alt and an arrow, by dragging and by the dialog', async () => {
    const { owner, signIn } = await servedConsole()
    const plan = await addTask(owner, 'Plan')
    const ids = {}
    for (const name of ['Ash', 'Box', 'Elm'])
      ids[name] = await addTask(owner, name, { parent_id: plan })
    const { page, dialog, link, button, see } = await signIn(`tree/${plan}`)
    const rows = () => page.getByRole('main').getByRole('listitem').allTextContents()
    await link(/^Ash/).focus()
    for (const order of [/Box.*Ash.*Elm/, /Box.*Elm.*Ash/]) {
      await page.keyboard.press('Alt+ArrowDown')
      await eventually(async () => (await rows()).join()).toMatch(order)
    }
    expect(await titlesUnder(owner, plan)).toEqual(['Box', 'Elm', 'Ash'])

    await link(/^Ash/).dragTo(link(/^Box/))
    await eventually(() => titlesUnder(owner, ids.Box)).toEqual(['Ash'])
    await button('Children of Box').waitFor()
    await settled(page)

    await owner.call('creative_update_service', { id: ids.Ash, assignee: 'bot' })
    await link(/^Elm/).click()
    await button('Move').click()
    await dialog.getByRole('searchbox').fill('ash')
    await partsOf(dialog).button(/^Ash/).click()
    await eventually(() => titlesUnder(owner, ids.Ash)).toEqual(['Elm'])
    await see(/^Moved it.* was a claimed leaf/)

    await owner.call('creative_update_service', { id: ids.Box, archived: true })
    await see('with a parent')
    expect(await button('Unarchive').count()).toBe(0)
  })

  it('imports a pasted plan, a file in UTF-16 and a tracker', async () => {
    const { owner, signIn } = await servedConsole()
    const { page, dialog, button, submit, see } = await signIn()
    const importFile = async (name, buffer) => {
      await button('Import').click()
      await dialog
        .getByLabel('Or choose a plan')
        .setInputFiles({ name, buffer, mimeType: 'text/plain' })
      await submit('Import')
    }
    await button('Import').first().click()
    await submit('Import', { 'Paste a Markdown plan': '# Pasted\n\n- [ ] One' })
    await page.getByRole('link', { name: /^One/ }).waitFor()
    await importFile('plan.md', Buffer.from('\ufeff# Café\r\n\r\n- [ ] Two', 'utf16le'))
    await importFile('issues.jsonl', Buffer.from(beads({ id: 'a', title: 'Tracked' })[0].content))
    await submit('Done')
    await see('Tracked')
    expect((await titlesUnder(owner)).slice(0, 2)).toEqual(['Pasted', 'Café'])
  })

  it('imports a plan in order, and shows what it could not count', async () => {
    const { owner, signIn } = await servedConsole()
    const { dialog, button, submit } = await signIn()
    await button('Import').first().click()
    await dialog.getByLabel('Run the plan in order').check()
    await submit('Import', { 'Paste a Markdown plan': '- [ ] One\n- [ ] Two\n\n> - [ ] <b>Three' })
    await dialog.getByText('line 4: > - [ ] <b>Three').waitFor()
    const { creatives } = await owner.call('creative_ready')
    expect(creatives.map(({ title }) => title)).toEqual(['One'])
  })

  it('can be worked by the keyboard alone', async () => {
    const { owner, signIn } = await servedConsole()
    const plan = await addTask(owner, 'Plan')
    const { page, button, link, dialog, field, see } = await signIn()
    const { keyboard } = page
    const hasFocus = (target) => target.evaluate((one) => one === document.activeElement)
    const tabTo = async (target) => {
      await target.waitFor()
      await settled(page)
      for (let presses = 0; !(await hasFocus(target)); presses++) {
        expect(presses).toBeLessThan(40)
        await keyboard.press('Tab')
      }
    }
    await tabTo(button('Add under Plan'))
    await keyboard.press('Enter')
    await dialog.waitFor()
    await keyboard.type('Prune\n')
    await link(/^Prune/).waitFor()
    await eventually(() => hasFocus(button('Add under Plan'))).toBe(true)
    await keyboard.press('ArrowDown')
    await keyboard.press('Enter')
    await tabTo(button('Complete'))
    await keyboard.press('Space')
    await button('Reopen').waitFor()
    await keyboard.press('Escape')
    await eventually(() => hasFocus(link(/^Prune/))).toBe(true)
    expect((await detail(owner, plan)).progress).toBe(1)

    await keyboard.press('/')
    await keyboard.type('plan\n')
    await see('Results for')
    await tabTo(link(/Plan #/))
    await keyboard.press('Enter')
    await tabTo(link('Main'))
    await keyboard.press('Enter')
    await tabTo(field('Message'))
    await keyboard.type('All pruned\n')
    await eventually(() => messageTexts(owner, plan)).toEqual(['All pruned'])
  })
})

describe.skipIf(!CHROMIUM)('topics, runs and the team in the console', () => {
  it('marks what is unread, and posts, mentions, attaches, branches, pins and archives', async () => {
    const { owner, bot, signIn } = await servedConsole()
    const id = await addTask(owner)
    await bot.call('message_post', { topic_id: id, content: 'Anyone there?' })
    const { page, link, button, field, see, submit } = await signIn('topics')
    await link(/Launch ?1 unread/).click()
    await page.getByRole('log').getByText('New', { exact: true }).waitFor()
    await eventually(async () => (await detail(owner, id)).unread_count).toBe(0)

    await field('Message').pressSequentially('@b')
    await page.getByRole('listbox').getByRole('option', { name: 'bot' }).waitFor()
    await page.keyboard.type('\nlook')
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      button('Attach images').click(),
    ])
    await chooser.setFiles({ name: 'dot.gif', mimeType: 'image/gif', buffer: PIXEL })
    await button('Remove dot.gif').waitFor()
    await button('Send').click()
    const image = page.getByRole('img', { name: 'dot.gif' })
    await eventually(() => image.evaluate((one) => one.naturalWidth)).toBe(1)
    expect((await messageTexts(owner, id))[1]).toMatch(/^@bot look/)
    await see('bot is next')
    await bot.call('task_next', {})
    await see('bot is working')
    await settled(page)

    await button('Branch').click()
    await page.getByRole('checkbox', { name: /by bot/ }).check()
    await button('Start the branch').click()
    await submit('Branch', { 'Name of the new topic': 'Aside' })
    await button('Rename').waitFor()
    await page.waitForURL((url) => !url.hash.endsWith(`/${id}`))
    const branch = Number(page.url().split('/').at(-1))
    await button('Pin an agent').click()
    await submit('Save', { 'Pinned agent': 'bot' })

    // Saved as they were opened, these leave what another changed meanwhile.
    for (const [opener, action, theirs] of [
      ['Rename', 'Rename', { name: 'Theirs' }],
      [/^Pinned/, 'Save', { primary_agent: 'none' }],
    ] as const) {
      await button(opener).click()
      await owner.call('topic_update', { topic_id: branch, ...theirs })
      await submit(action)
    }
    await button('Pin an agent').click()
    await submit('Save', { 'Pinned agent': 'bot' })
    await button('Archive').click()
    await see('This topic is archived')
    expect((await owner.call('topic_list', { topic_ids: [branch] })).topics).toMatchObject([
      { name: 'Theirs', archived: true, primary_agent: { name: 'bot' } },
    ])
    expect(await messageTexts(owner, branch)).toEqual(['Anyone there?'])
  })

  it('draws the line above what is new on coming back to a topic', async () => {
    const { owner, bot, signIn } = await servedConsole()
    const topic_id = await addTask(owner)
    await bot.call('message_post', { topic_id, content: 'Earlier' })
    const { page, visit, see, link } = await signIn(`topics/${topic_id}`)
    await see('Earlier')
    await eventually(async () => (await detail(owner, topic_id)).unread_count).toBe(0)
    await link('Launch Main · just now').waitFor()
    await visit('team')
    await see('People and agents')
    await bot.call('message_post', { topic_id, content: 'Later' })
    await link(/^Topics ?1 unread/).waitFor()
    await visit(`topics/${topic_id}`)
    await page.getByRole('log').getByText('Later').waitFor()
    expect(await page.getByRole('log').textContent()).toMatch(/Earlier.*New.*Later/)
  })

  it('keeps what is done while a message is on its way', async () => {
    const { owner, signIn } = await servedConsole()
    const topic_id = await addTask(owner)
    const { page, field, button, link, heading } = await signIn(`topics/${topic_id}`)
    let hold
    await page.route('**/api/message_post', (request) => hold(request))
    const sendWhile = async (text, meanwhile) => {
      const held = new Promise((resolve) => (hold = resolve))
      await field('Message').fill(text)
      await field('Message').press('Enter')
      const request = await held
      await meanwhile()
      await Promise.all([
        page.waitForEvent('requestfinished', (one) => one === request.request()),
        request.continue(),
      ])
    }
    const image = { name: 'next.gif', mimeType: 'image/gif', buffer: PIXEL }
    await sendWhile('One', () => page.locator('[type=file]').setInputFiles(image))
    await eventually(() => field('Message').inputValue()).toBe('')
    await button('Remove next.gif').click()

    await sendWhile('Two', () => link('Team').click())
    await owner.call('actor_add', { name: 'ada', kind: 'agent' })
    await button('Edit ada').waitFor()
    await settled(page)
    expect(await heading('Team').isVisible()).toBe(true)
    expect(await messageTexts(owner, topic_id)).toEqual(['One', 'Two'])
  })

  it('edits a message without losing its image, and deletes it', async () => {
    const { owner, signIn } = await servedConsole()
    const topic_id = await addTask(owner)
    const images = [{ filename: 'dot.gif', data: PIXEL.toString('base64') }]
    await owner.call('message_post', { topic_id, content: 'Frist', images })
    const { page, button, submit, see } = await signIn(`topics/${topic_id}`)
    await page.getByRole('article').hover()
    await button('Edit the message').click()
    await submit('Save', { Message: 'First' })
    await see('First')
    expect(await messageTexts(owner, topic_id)).toEqual([
      expect.stringMatching(/^First.*dot\.gif/s),
    ])
    await button('Delete the message').click()
    await submit('Delete')
    await see('No messages yet')
  })

  it('steps through a run, continues one to its end and aborts another', async () => {
    const { owner, signIn } = await servedConsole()
    const body =
      "for (const name of 'abc') await ctx.files.put('out', name, name)\nreturn 'all put'"
    await owner.call('apply', { files: [script('job', body)] })
    const { page, visit, button, submit, heading } = await signIn()
    const startPaused = async () => {
      await visit('runs')
      await button('Run job').click()
      await page.getByLabel('Pause before each step').check()
      await submit('Run')
      await button('Continue one step').waitFor()
    }
    await startPaused()
    await button('Continue one step').click()
    await page.getByRole('img', { name: /^Step 1/ }).waitFor()
    expect(await whenRun(owner, 1, 'paused')).toMatchObject({ calls: [{ step: 1 }] })
    await settled(page)
    await button('To the end').click()
    await heading('Result').waitFor()
    await whenRun(owner, 1, 'succeeded')

    await startPaused()
    await button('Abort').click()
    await submit('Abort')
    expect((await owner.call('position', { run: 2 })).status).toBe('aborted')
  })

  it('adds an actor, and makes and revokes its token', async () => {
    const { owner, signIn } = await servedConsole()
    const { page, dialog, button, submit, field, see } = await signIn('team')
    await page.setViewportSize({ width: 320, height: 568 })
    await button('Add an agent').click()
    await field('Name').fill('bot')
    await page.keyboard.press('Enter')
    const refusal = await dialog.getByRole('alert').boundingBox()
    const frame = await dialog.boundingBox()
    expect(refusal.y + refusal.height).toBeLessThan(frame.y + frame.height)
    expect((await dialog.getByLabel('Access').boundingBox()).width).toBeGreaterThan(200)

    await submit('Add', { Name: 'ada', Access: 'Read' })
    await see('Agent · Read')
    await button('New token').click()
    await submit('Create', { For: 'ada (agent)', Scope: 'Read only' })
    const token = await field('The token').inputValue()
    const { id, actor_id, read_only } = await owner.call('token_check', { token })
    expect((await owner.as('ada').call('whoami')).actor).toMatchObject({
      id: actor_id,
      access: 'read',
    })
    expect(read_only).toBe(true)
    await button('Done').click()
    await button(`Revoke token ${id}`).click()
    await submit('Revoke')
    await expect(owner.call('token_check', { token })).rejects.toThrow(/revoked/)
  })
})
