import { afterAll, describe, expect, it } from 'vitest'
import { barriersOn, closeBrowser, eventually, partsOf, servedConsole } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask } from '../support/program.js'

afterAll(closeBrowser)

const actorOf = async (owner, name) => (await owner.as(name).call('whoami')).actor
const addPerson = (owner, name, more = {}) =>
  owner.call('actor_add', { name, kind: 'person', ...more })
const labelsOf = (locator) =>
  locator.evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent))
const overflowOf = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('html, dialog, .scroller')]
      .filter((one) => one.scrollWidth > one.clientWidth)
      .map((one) => one.tagName),
  )

describe.skipIf(!CHROMIUM)('the team in the console', () => {
  it('saves only what was changed, and clears an email', async () => {
    const { owner, signIn } = await servedConsole()
    await addPerson(owner, 'ana', { email: 'ana@example.com', operator: true })
    await owner.call('actor_update', { actor: 'bot', trusted: true, keywords: 'deploy,release' })
    const { button, submit } = await signIn('team')

    await button('Edit bot').click()
    await owner.call('actor_update', {
      actor: 'bot',
      trusted: false,
      access: 'read',
      keywords: 'help',
    })
    await submit('Save', { Name: 'robot' })
    expect(await actorOf(owner, 'robot')).toMatchObject({
      trusted: false,
      access: 'read',
      keywords: ['help'],
    })

    await button('Edit ana').click()
    await owner.call('actor_update', { actor: 'ana', operator: false })
    await submit('Save', { Email: '' })
    expect(await actorOf(owner, 'ana')).toMatchObject({ email: null, operator: false })
  })

  it('leads from no access to deactivating, says what will happen, and reactivates', async () => {
    const { owner, signIn } = await servedConsole()
    await addPerson(owner, 'ana')
    await addPerson(owner, 'ben')
    const root = await addTask(owner.as('ana'), 'Plans')
    const hers = await signIn('tree', 'ana')
    const { page, dialog, button, submit, see, heading } = await signIn('team')
    await page.setViewportSize({ width: 320, height: 640 })

    await button('Edit ana').click()
    await submit('Save', { Access: 'No access' })
    await see('ana still owns 1 root')
    await button('Deactivate…').click()
    await see('Goes to owner')
    expect(await labelsOf(dialog.locator('option'))).toEqual(['owner', 'ben'])
    await dialog.getByLabel('Successor').selectOption('ben')
    await see('Goes to ben')
    await see(`1 root (#${root})`)
    await see(/^1 sign-in/)
    expect([await barriersOn(page), await overflowOf(page)]).toEqual([[], []])
    await submit('Deactivate')

    await heading('Deactivated').waitFor()
    await button('Deactivate ana').waitFor({ state: 'hidden' })
    await hers.button('Sign in').waitFor()
    expect((await owner.as('ben').call('creative_detail', { id: root })).owner).toBe('ben')
    expect([await barriersOn(page), await overflowOf(page)]).toEqual([[], []])

    await button('New token').click()
    await dialog.waitFor()
    expect((await labelsOf(dialog.locator('option'))).join()).not.toContain('ana')
    await button('Cancel').click()

    await button('Reactivate ana').click()
    await see('do not come back')
    await submit('Reactivate')
    await button('Deactivate ana').waitFor()
  })

  it('offers nobody what would be refused, and shows a guest only names', async () => {
    const { owner, signIn } = await servedConsole()
    await addPerson(owner, 'ana', { email: 'ana@example.com', operator: true })
    await addPerson(owner, 'guest', { access: 'no_access' })
    await owner.call('actor_update', { actor: 'owner', email: 'owner@example.com' })
    await owner.call('actor_deactivate', { actor: 'bot' })
    await owner.call('creative_share', { id: await addTask(owner), actor: 'guest', level: 'read' })

    const ana = await signIn('team', 'ana')
    await ana.button('Reactivate bot').waitFor()
    expect(await labelsOf(ana.button(/^Deactivate/))).toEqual(['Deactivate guest'])
    await ana.button('Edit owner').click()
    await ana.field('Email').waitFor()
    expect(await ana.dialog.getByRole('checkbox').count()).toBe(0)

    const { page, see } = await signIn('team', 'guest')
    await see('Person · No access')
    const main = page.getByRole('main')
    expect(await main.locator('li strong').allTextContents()).toEqual(['owner', 'guest'])
    expect(await main.textContent()).not.toMatch(/@|Write/)
    expect(await main.getByRole('button').count()).toBe(0)
  })

  it('shares with anyone but the owner, removes one share, and follows a loss of admin', async () => {
    const { owner, signIn } = await servedConsole()
    await addPerson(owner, 'ana')
    const id = await addTask(owner)
    const share = (actor, level) => owner.call('creative_share', { id, actor, level })
    await share('ana', 'admin')
    await share('bot', 'no_access')
    const { dialog, button, see } = await signIn(`tree?open=${id}`, 'ana')

    await button('Share').click()
    await button('Remove the share of bot').waitFor()
    expect(await labelsOf(dialog.getByLabel('With').locator('option'))).toEqual([
      'bot (has No access)',
      'Everyone',
    ])
    await button('Remove the share of bot').click()
    await eventually(async () => (await owner.call('creative_detail', { id })).shares).toEqual([
      { actor: 'ana', level: 'admin' },
    ])

    await share('ana', 'read')
    await see('which you have lost here')
    expect(await partsOf(dialog).button('Share').count()).toBe(0)
  })

  it('keeps the name of one who has left on a finished task, until it opens again', async () => {
    const { owner, bot, signIn } = await servedConsole()
    const id = await addTask(owner)
    await owner.call('creative_update_service', { id, assignee: 'bot' })
    await bot.call('creative_update_service', { id, progress: 1 })
    await owner.call('actor_deactivate', { actor: 'bot' })

    const { page } = await signIn(`tree?open=${id}`)
    const assignee = page.getByRole('combobox', { name: 'Assignee' })
    await assignee.waitFor()
    await eventually(() => labelsOf(assignee.locator('option:checked'))).toEqual(['bot'])
    await owner.call('creative_update_service', { id, reopen: true })
    await eventually(() => labelsOf(assignee.locator('option:checked'))).toEqual(['Nobody'])
    expect(await labelsOf(assignee.locator('option'))).toEqual(['Nobody', 'owner'])
  })
})
