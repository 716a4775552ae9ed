import { afterAll, describe, expect, it } from 'vitest'
import { barriersOn, closeBrowser, eventually, servedConsole, settled } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask } from '../support/program.js'
import { numbers } from '../support/topic-team.js'

afterAll(closeBrowser)

/** A topic in which the agent has written "Line 1." and so on. */
async function withLines(count) {
  const served = await servedConsole()
  const { owner, bot } = served
  const topic_id = await addTask(owner)
  const ids = [0]
  const say = async (more) => {
    for (let left = more; left > 0; left--)
      ids.push((await bot.call('message_post', { topic_id, content: `Line ${ids.length}.` })).id)
  }
  await say(count)
  const unread = async () => (await owner.call('topic_unread', { topic_id })).unread_count
  return { ...served, topic_id, ids, say, unread }
}

const linesOn = async (page) =>
  (await page.getByText(/^Line \d+\./).allTextContents()).map((line) => parseInt(line.slice(5)))

/** The lines whose whole message is inside the list's view, with nothing on top. */
const linesInView = (page) =>
  page.getByRole('log').evaluate((log) =>
    [...log.querySelectorAll('article')]
      .filter((one) => {
        const { left, top, bottom, width } = one.getBoundingClientRect()
        const at = (y) => one.contains(document.elementFromPoint(left + width / 2, y))
        return at(top + 4) && at(bottom - 4)
      })
      .map((one) => Number(/Line (\d+)\./.exec(one.textContent)?.[1])),
  )

const scrollBy = (page, share) =>
  page.getByRole('log').evaluate((log, by) => log.scrollBy(0, log.clientHeight * by), share)

/** Lets the page look at its messages several times, by its own clock. */
const linger = (page) => page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 600)))

const setHidden = (page, value) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true })
    // A hidden tab asks every 30 seconds, which is longer than a test should wait.
    const later = setTimeout
    window.setTimeout = (work, ms) => later(work, ms === 30_000 ? 200 : ms)
    document.dispatchEvent(new Event('visibilitychange'))
  }, value)

describe.skipIf(!CHROMIUM)('reading a topic', () => {
  it('opens at the first unread message, and marks only what has been in view', async () => {
    const { owner, signIn, topic_id, ids, unread } = await withLines(240)
    await owner.call('topic_mark_read', { topic_id, message_id: ids[40] })
    const { page, see, button } = await signIn(`topics/${topic_id}`)
    const leftBelowView = async () => (await unread()) + (await linesInView(page)).at(-1)

    await see('Line 41.')
    expect(await linesInView(page)).toContain(41)
    expect(await page.getByRole('log').textContent()).toMatch(/Line 40\.\s*New.*Line 41\./s)
    await eventually(leftBelowView).toBe(240)
    await scrollBy(page, 0.8)
    await eventually(leftBelowView).toBe(240)

    const left = await unread()
    await button('Newest').click()
    await eventually(() => linesInView(page)).toContain(240)
    await linger(page)
    expect(await unread()).toBe(left)

    await button(`${left} unread`).click()
    await eventually(() => linesInView(page)).toContain(241 - left)
    await button('Mark all read').click()
    await eventually(unread).toBe(0)
  })

  it('marks nothing in a hidden tab, and does not follow a burst past its start', async () => {
    const { signIn, topic_id, say, unread } = await withLines(2)
    const { page, see } = await signIn(`topics/${topic_id}`)
    await eventually(unread).toBe(0)

    await setHidden(page, true)
    await say(40)
    await see('Line 20.')
    await linger(page)
    expect(await unread()).toBe(40)

    await setHidden(page, false)
    await eventually(unread).toBeLessThan(40)
    await settled(page)
    expect(await linesInView(page)).toContain(3)
    expect(await unread()).toBeGreaterThan(20)
  })

  it('follows new messages at the end, and goes there after a message of its own', async () => {
    const { owner, signIn, topic_id, ids, say, unread } = await withLines(120)
    await owner.call('topic_mark_read', { topic_id })
    const { page, field, see } = await signIn(`topics/${topic_id}?at=${ids[5]}`)
    await see('Line 5.')
    await field('Message').fill('Line 999.')
    await field('Message').press('Enter')
    await eventually(() => linesInView(page)).toContain(999)

    for (const round of numbers(10)) {
      await say(3)
      await eventually(() => linesInView(page)).toContain(120 + 3 * round)
    }
    await eventually(unread).toBe(0)
    expect((await linesOn(page)).slice(-30)).toEqual(numbers(150).slice(-30))
  })

  it('leaves unread what was marked so, here or elsewhere, until it is opened again', async () => {
    const { owner, signIn, topic_id, ids, say, unread } = await withLines(3)
    const { page, see, visit, button } = await signIn(`topics/${topic_id}`)
    await eventually(unread).toBe(0)
    await button('Mark unread from here').nth(1).click()
    await button('2 unread').waitFor()
    await say(1)
    await see('Line 4.')
    await linger(page)
    expect(await unread()).toBe(3)

    await visit('team')
    await see('People and agents')
    await visit(`topics/${topic_id}`)
    await eventually(unread).toBe(0)
    await page.locator('.entry:not(.unread)').waitFor()
    await owner.call('topic_mark_unread', { topic_id, message_id: ids[1] })
    await button('4 unread').waitFor()
    await say(1)
    await see('Line 5.')
    await linger(page)
    expect(await unread()).toBe(5)
  })

  it('opens at a search hit, and scrolls to both ends with no jump, gap or double', async () => {
    const { signIn, bot, ids, say } = await withLines(330)
    await bot.call('message_edit', { id: ids[150], content: 'Line 150. Zebra' })
    const { page, link } = await signIn('search?q=zebra')
    await link(/Zebra/).click()
    await eventually(() => linesInView(page)).toContain(150)
    await settled(page)
    expect(await page.locator('.sought').textContent()).toMatch(/edited.*Zebra/)

    for (const [way, end] of [
      [-1, () => 1],
      [1, () => ids.length - 1],
    ]) {
      for (let lines = await linesOn(page); !lines.includes(end());) {
        const edge = way < 0 ? lines[0] : lines.at(-1)
        const line = page.getByText(`Line ${edge}.`)
        const place = await line.evaluate((one, by) => {
          one.closest('[role=log]').scrollBy(0, by * 1e6)
          return one.getBoundingClientRect().y
        }, way)
        await say(1)
        await eventually(() => linesOn(page)).toContain(edge + way)
        await settled(page)
        expect(Math.abs((await line.boundingBox()).y - place)).toBeLessThan(2)

        lines = await linesOn(page)
        expect(lines).toEqual(lines.map((_, at) => lines[0] + at))
        expect(lines.length).toBeLessThanOrEqual(225)
        if (way > 0 && lines.at(-1) > 330) break
      }
    }
  })

  it('shows edits and deletes of old messages, also in one that was unfolded', async () => {
    const { signIn, bot, topic_id, ids } = await withLines(120)
    const long = (end) => `${'word '.repeat(4000)}${end}`
    await bot.call('message_edit', { id: ids[12], content: long('Alpha') })
    const { page, see, button } = await signIn(`topics/${topic_id}?at=${ids[10]}`)
    await button('Show all 20,005 characters').click()
    await see('Alpha')

    await bot.call('message_edit', { id: ids[12], content: long('Omega') })
    await bot.call('message_edit', { id: ids[11], content: 'Second thoughts' })
    await bot.call('message_delete', { id: ids[10] })
    await see('Omega')
    await see('Second thoughts')
    await see('That message is not here')
    expect((await linesOn(page)).slice(0, 12)).toEqual([...numbers(9), 13, 14, 15])
  })

  it('has room for messages and the whole name at 320 px, beside a turn and a queue', async () => {
    const { signIn, owner, bot, topic_id: creative_id } = await withLines(0)
    const name = 'Why the importer drops the second half of a long plan'
    const { id: topic_id } = await owner.call('topic_create', { creative_id, name })
    for (const agent of ['ada', 'reviewer', 'tester'])
      await owner.call('actor_add', { name: agent, kind: 'agent' })
    await bot.call('message_post', { topic_id, content: 'I am reading the importer. '.repeat(3) })
    await owner.call('message_post', { topic_id, content: '@bot look' })
    await bot.call('task_next', {})
    await owner.call('message_post', { topic_id, content: '@ada @reviewer @tester you too' })

    const { page, see, button } = await signIn(`topics/${topic_id}`)
    await see('is working')
    await see('I am reading')
    await page.setViewportSize({ width: 320, height: 568 })
    await settled(page)
    expect((await page.getByRole('log').boundingBox()).height).toBeGreaterThan(200)
    const title = page.getByRole('heading', { level: 1, name })
    const isCut = (one) => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight
    expect(await title.evaluate(isCut)).toBe(false)
    expect(await barriersOn(page)).toEqual([])

    await button('Tools and other topics').click()
    await button('Rename').waitFor()
  })

  it('offers nothing that would be refused', async () => {
    const { signIn, owner, topic_id: creative_id } = await withLines(0)
    await owner.call('actor_add', { name: 'ana', kind: 'person', access: 'feedback' })
    const { id: topic_id } = await owner.call('topic_create', { creative_id, primary_agent: 'bot' })
    await owner.as('ana').call('message_post', { topic_id, content: 'Mine' })
    await owner.call('message_post', { topic_id, content: 'Theirs' })
    const offered = ({ page }) =>
      page
        .locator('.topic-head, .messages-frame')
        .getByRole('button')
        .evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent))
    const [edit, remove, mark] = ['Edit the message', 'Delete the message', 'Mark unread from here']

    const ana = await signIn(`topics/${topic_id}`, 'ana')
    await eventually(() => offered(ana)).toEqual(['Branch', edit, remove, mark])
    await owner.call('topic_update', { topic_id, archived: true })
    await eventually(() => offered(ana)).toEqual(['Branch', remove, mark])
    await owner.call('creative_update_service', { id: creative_id, archived: true })
    await eventually(() => offered(ana)).toEqual([remove, mark])

    const reader = await signIn(`topics/${topic_id}`, 'owner', 'read')
    await reader.see('Theirs')
    expect(await offered(reader)).toEqual([])
  })
})
