import { afterAll, describe, expect, it } from 'vitest'
import { LIMITS } from '../../src/domain/core/commands/limits.js'
import { closeBrowser, eventually, PIXEL, servedConsole } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { gifFiles } from '../support/large-images.js'
import { addTask, messageTexts } from '../support/program.js'
import { loseAnswer } from '../support/rough-network.js'
import { numbers } from '../support/topic-team.js'
import { tempFolder } from '../support/workspace.js'

const POST = '**/api/message_post'
const dot = (name = 'dot.gif') => ({ name, mimeType: 'image/gif', buffer: PIXEL })

afterAll(closeBrowser)

function closedGate() {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  return { opened, open }
}

async function composing() {
  const served = await servedConsole()
  const id = await addTask(served.owner)
  const tab = await served.signIn(`topics/${id}`)
  const { page, field } = tab
  await field('Message').waitFor()
  return {
    ...served,
    ...tab,
    id,
    texts: () => messageTexts(served.owner, id),
    typed: () => field('Message').inputValue(),
    write: (keys) => field('Message').pressSequentially(keys),
    attach: (files) => page.locator('.composer input[type=file]').setInputFiles(files),
  }
}

describe.skipIf(!CHROMIUM)('the composer', () => {
  it('sends what is entered during a send as messages of their own, in order', async () => {
    const { page, write, typed, texts } = await composing()
    const gate = closedGate()
    await page.route(POST, (route) => gate.opened.then(() => route.continue()))
    await write('one\ntwo\nthr')
    gate.open()

    await eventually(texts).toEqual(['one', 'two'])
    expect(await typed()).toBe('thr')
  })

  it('keeps a failed message and those behind it, over a reload too, and sends them in order', async () => {
    const { page, button, see, write, texts } = await composing()
    const gate = closedGate()
    const json = { code: 'conflict', error: 'Not now.' }
    await page.route(
      POST,
      (route) => gate.opened.then(() => route.fulfill({ status: 409, json })),
      { times: 1 },
    )
    await write('one\ntwo\n')
    gate.open()
    await see('Not now.')
    expect(await texts()).toEqual([])

    await page.reload()
    await eventually(() => page.locator('.unsent bdi').allTextContents()).toEqual(['one', 'two'])
    await button('Send again').click()
    await eventually(texts).toEqual(['one', 'two'])
  })

  it('gives a message back when its answer is lost, and does not post it twice', async () => {
    const { page, see, write, typed, attach, button, texts } = await composing()
    await attach(dot())
    await button('Remove dot.gif').waitFor()
    await page.route(POST, loseAnswer)
    await write('once\n')
    await see('cannot be reached')
    await eventually(typed).toBe('once')

    await page.unroute(POST)
    await Promise.all([page.waitForResponse(POST), write('\n')])
    await write('after\n')
    await eventually(texts).toEqual([expect.stringMatching(/^once.*dot.gif/s), 'after'])
  })

  it('keeps text, images and recipients for each topic, and the text over a reload', async () => {
    const { owner, id, page, visit, button, write, typed, attach } = await composing()
    const who = page.getByLabel('Who sees it')
    await who.selectOption({ label: 'Only bot' })
    await attach(dot())
    await write('half a thought')
    await button('Remove dot.gif').waitFor()
    await page.keyboard.press('Escape')

    await visit(`topics/${await addTask(owner)}`)
    await eventually(typed).toBe('')
    expect(await who.inputValue()).toBe('')
    await visit(`topics/${id}`)
    await button('Remove dot.gif').click()
    await page.reload()
    expect(await typed()).toBe('half a thought')
    expect(await who.getAttribute('title')).toBe('Only bot')
  })

  it('posts more images than one request holds', async () => {
    const { page, button, attach, texts } = await composing()
    await attach(gifFiles(tempFolder(), [6_700_000, 6_700_000]))
    await button('Remove shot-1.gif').waitFor()
    await Promise.all([page.waitForResponse(POST, { timeout: 0 }), button('Send').click()])
    expect((await texts())[0].match(/6700000 bytes/g)).toHaveLength(2)
  })

  it('refuses a file by its name as it is attached', async () => {
    const { page, see, attach } = await composing()
    await attach(gifFiles(tempFolder(), [LIMITS.imageBytes.max, LIMITS.imageBytes.max + 1]))
    await see(/"shot-1.gif" has 10,485,761, which is over the limit/)
    await attach({ name: 'notes.png', mimeType: 'image/png', buffer: Buffer.from('words') })
    await see('"notes.png" is not PNG')
    await attach(numbers(20).map((number) => dot(`dot-${number}.gif`)))
    await see('"dot-20.gif" was left out')
    expect(await page.getByRole('button', { name: /^Remove / }).count()).toBe(20)
  })

  it('says that a mention woke nobody, and offers only recipients who would see it', async () => {
    const { owner, id, page, see, write } = await composing()
    await owner.call('actor_add', { name: 'ada', kind: 'agent' })
    await owner.call('creative_share', { id, actor: 'bot', level: 'no_access' })
    const offered = () => page.getByLabel('Who sees it').locator('option').allTextContents()
    await eventually(offered).toEqual(['Everyone', 'Only ada'])

    await write('@bot look\n')
    await see('bot was not woken')
    expect(await owner.call('task_list', {})).toEqual({ tasks: [] })
  })

  it('is not offered to a read token, or on an archived task', async () => {
    const { owner, id, signIn, see, field } = await composing()
    const reader = await signIn(`topics/${id}`, 1, 'read')
    await reader.see('not post in it')

    await owner.call('creative_update_service', { id, archived: true })
    await see('Unarchive it to post here')
    expect(await field('Message').count()).toBe(0)
  })
})
