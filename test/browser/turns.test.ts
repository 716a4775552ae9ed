import { afterAll, describe, expect, it } from 'vitest'
import { barriersOn, closeBrowser, eventually, servedConsole, settled } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask, messageTexts } from '../support/program.js'

afterAll(closeBrowser)

async function withAna() {
  const served = await servedConsole()
  const { owner } = served
  await owner.call('actor_add', { name: 'ana', kind: 'person' })
  const id = await addTask(owner)
  const ana = owner.as('ana')
  return {
    ...served,
    id,
    ana,
    say: (content, args = {}) => ana.call('message_post', { topic_id: id, content, ...args }),
  }
}

describe.skipIf(!CHROMIUM)('private messages and turns in the console', () => {
  it('names the recipients, replies to the same parties, and warns before a branch', async () => {
    const { owner, id, say, signIn } = await withAna()
    await say('psst', { to: 'owner,bot' })
    const { page, dialog, see, button, field } = await signIn(`topics/${id}`)
    const who = page.getByLabel('Who sees it')
    const newest = async () =>
      (await owner.call('topic_messages', { topic_ids: id, format: 'json' })).topics[0].messages.at(
        -1,
      )
    await see('private to owner, bot')
    await eventually(() => who.getAttribute('title')).toBe('Only ana, bot')
    expect(await barriersOn(page)).toEqual([])

    await say('aloud')
    await see('aloud')
    await field('Message').pressSequentially('agreed\n')
    await eventually(newest).toMatchObject({ content: 'agreed', to: ['ana', 'bot'] })
    await page.getByRole('log').getByText('agreed').waitFor()
    await settled(page)

    await who.selectOption({ label: 'Everyone' })
    await button('Reply in private').first().click()
    await eventually(() => who.getAttribute('title')).toBe('Only ana, bot')

    await button('Branch').click()
    await page
      .getByRole('checkbox', { name: /by ana/ })
      .first()
      .check()
    await button('Start the branch').click()
    await dialog.getByText('You ticked 1 private message').waitFor()
  })

  it('lets an admin clear a private turn that holds the topic, without showing it', async () => {
    const { owner, id, say, signIn } = await withAna()
    await say('psst', { to: 'bot' })
    const { page, see, button, submit } = await signIn(`topics/${id}`)
    await see('A private turn waits for its agent')
    expect(await page.locator('.activity').textContent()).not.toContain('bot')

    await button('Cancel the private turn').click()
    await submit('Cancel the turn')
    expect(await owner.call('task_list', {})).toEqual({ tasks: [] })
  })

  it('counts the time of a running turn, and asks before archiving its topic or task', async () => {
    const { owner, bot, id, say, signIn } = await withAna()
    const { id: topic_id } = await owner.call('topic_create', { creative_id: id, name: 'Work' })
    await say('@bot go', { topic_id })
    const { task_id } = await bot.call('task_next', {})
    const { page, dialog, visit, see, button, submit } = await signIn(`topics/${topic_id}`)
    const [{ started_at }] = (await owner.call('task_list', { topic_id })).tasks
    await page.clock.setFixedTime(Date.parse(started_at) + 2 * 3_600_000)
    await see('2 h 0 min')

    await button('Archive').click()
    await see('Still working in this topic: bot.')
    await dialog.getByRole('button', { name: 'Cancel' }).click()
    await bot.call('task_finish', { task_id, reply: 'kept' })
    expect(await messageTexts(owner, topic_id)).toEqual(['@bot go', 'kept'])

    await say('@bot again', { topic_id })
    await bot.call('task_next', {})
    await visit(`tree?open=${id}`)
    await button('Complete').waitFor()
    await button('Archive').click()
    await see('Still working on this task or under it: bot.')
    await submit('Archive anyway')
    await button('Unarchive').waitFor()
  })
})
