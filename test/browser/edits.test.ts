import { afterAll, describe, expect, it } from 'vitest'
import {
  barriersOn,
  closeBrowser,
  eventually,
  partsOf,
  servedConsole,
  settled,
} from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'

afterAll(closeBrowser)

const add = async (who, description: string, more = {}) =>
  (await who.call('creative_create_service', { description, ...more })).id
const update = (who, id: number, changes) => who.call('creative_update_service', { id, ...changes })
const detail = (who, id: number) => who.call('creative_detail', { id })

describe.skipIf(!CHROMIUM)('editing beside an agent in the console', () => {
  it('shows both texts, and combines, keeps theirs or replaces it', async () => {
    const { owner, bot, signIn } = await servedConsole()
    const id = await add(owner, 'Plan\nDig')
    const { page, dialog, see, button, link, submit, visit } = await signIn(`tree?open=${id}`)
    const text = dialog.getByLabel('Description')
    const clash = async (mine: string, theirs: string) => {
      await button('Edit').click()
      await text.fill(mine)
      await update(bot, id, { description: theirs })
      await button('Save').click()
      await see('bot changed this text while you edited it')
      expect(await text.inputValue()).toBe(mine)
      expect(await dialog.locator('pre').textContent()).toBe(theirs)
    }

    await clash('Plan\nDig\nWeed', 'Plan\nDig deep')
    expect(await barriersOn(page)).toEqual([])
    await button('Combine the two').click()
    await submit('Save')
    await see('Weed')
    expect((await detail(owner, id)).description).toBe('Plan\nDig deep\nWeed')

    await clash('Mine', 'Theirs')
    expect(await button('Combine the two').count()).toBe(0)
    await button('Keep theirs').click()
    await button('Undo').click()
    expect(await text.inputValue()).toBe('Mine')
    await button('Save').click()
    await submit('Replace it with mine')

    expect((await detail(owner, id)).description).toBe('Mine')
    expect((await bot.call('attention_list')).items).toMatchObject([{ kind: 'replaced_text' }])

    await update(bot, id, { description: 'Theirs again' })
    await visit('waiting')
    await see('bot replaced text that you wrote')
    await link(`Open #${id}`).click()
    await see('bot changed the text')
  })

  it('shows the history with a diff, and restores a text', async () => {
    const { owner, bot, signIn } = await servedConsole()
    const id = await add(owner, 'Plan')
    await update(owner, id, { description: 'Plan\nHazel', add_tags: 'hedge' })
    await update(bot, id, { description: 'Plan\nHolly' })
    const { page, dialog, see, button, submit } = await signIn(`tree?open=${id}`)

    await see('owner changed the text, added the tag "hedge"')
    await button('Compare version 2').click()
    await dialog.locator('.removed', { hasText: 'Holly' }).waitFor()
    expect(await barriersOn(page)).toEqual([])
    await submit('Restore this text')
    expect((await detail(owner, id)).description).toBe('Plan\nHazel')

    await button('Undo').click()
    await eventually(() => detail(owner, id)).toMatchObject({ description: 'Plan\nHolly' })
  })

  it('keeps the blocker and the tag that an agent added while a dialog was open', async () => {
    const { owner, bot, signIn } = await servedConsole()
    const [dig, water] = [await add(owner, 'Dig'), await add(owner, 'Water')]
    const id = await add(owner, 'Plant', { tags: ['old', 'a, b'] })
    const { dialog, button, submit } = await signIn(`tree?open=${id}`)

    await button('Add a blocker').click()
    await update(bot, id, { add_blockers: water })
    await partsOf(dialog).button(/^Dig/).click()
    await eventually(() => detail(owner, id)).toMatchObject({ blocked_by: [water, dig] })
    await dialog.waitFor({ state: 'hidden' })
    await button('Stop waiting for Dig').waitFor()

    await button('Change the tags').click()
    await update(bot, id, { add_tags: 'theirs' })
    await submit('Save', { Tags: 'a, b, mine' })
    expect((await detail(owner, id)).tags).toEqual(['a, b', 'theirs', 'mine'])

    await button('Remove the tag mine').click()
    await button('Remove the tag mine').waitFor({ state: 'hidden' })
    await button('Stop waiting for Dig').click()
    await eventually(() => detail(owner, id)).toMatchObject({
      tags: ['a, b', 'theirs'],
      blocked_by: [water],
    })
  })

  it("warns of completing an agent's task, gives it back, and takes it over", async () => {
    const { owner, bot, signIn } = await servedConsole()
    const id = await add(owner, 'Dig', { progress: 0.5 })
    await update(bot, id, { assignee: 'me' })
    const { page, see, button } = await signIn(`tree?open=${id}`)
    const asItWas = { state: 'active', assignee: 'bot', progress: 0.5 }

    await button('Complete Dig').click()
    await see('may still be working on it')
    await button('Undo').click()
    await see('bot has it')
    expect(await detail(owner, id)).toMatchObject(asItWas)

    await update(owner, id, { progress: 1 })
    await see('Version 5')
    await button('Take it back').click()
    await see('Version 6')
    await button('Complete').waitFor()
    expect(await detail(owner, id)).toMatchObject(asItWas)

    await page.getByLabel('Assignee').selectOption('owner')
    await eventually(() => detail(owner, id)).toMatchObject({ assignee: 'owner' })
  })
})

describe.skipIf(!CHROMIUM)("what the tree's screens offer", () => {
  it('is nothing that writes, to one who only reads', async () => {
    const { owner, signIn } = await servedConsole()
    const id = await add(owner, 'Dig', { tags: 'soil' })
    await update(owner, id, { description: 'Dig deep', assignee: 'bot' })
    await add(owner, 'Plant')
    const { page, dialog, see, button, link } = await signIn(`tree?open=${id}`, 'owner', 'read')
    const writes = []
    page.on('request', (request) => request.url().includes('update') && writes.push(request.url()))

    await button('Compare version 1').waitFor()
    const controls = page.locator('.split').locator('button, select, [draggable=true]')
    expect(await controls.evaluateAll((all) => all.map((one) => one.ariaLabel))).toEqual([
      'Close the panel',
      'Compare version 2',
      'Compare version 1',
    ])
    await link(/^Dig/).press('Alt+ArrowDown')
    await button('Compare version 1').click()
    await see('From the present text back to this one')
    expect(await dialog.getByRole('button').count()).toBe(1)
    await settled(page)
    expect(writes).toEqual([])
  })

  it('is only the places, blockers and assignees that a guest can choose', async () => {
    const { owner, signIn } = await servedConsole()
    await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
    await owner.call('actor_add', { name: 'outsider', kind: 'agent', access: 'no_access' })
    const readable = await add(owner, 'Plot to read')
    const id = await add(owner, 'Plot of mine', { parent_id: readable })
    await add(owner, 'Plot below', { parent_id: id })
    const other = await add(owner, 'Plot to write')
    await add(owner, 'Plot note', { parent_id: readable, note: true })
    for (const [shared, level] of [
      [readable, 'read'],
      [id, 'write'],
      [other, 'write'],
    ])
      await owner.call('creative_share', { id: shared, actor: 'guest', level })
    const { page, dialog, button, visit } = await signIn(`tree?open=${id}`, 'guest')
    const choices = () => dialog.getByRole('listitem').allTextContents()

    await button('Move').click()
    await dialog.getByRole('searchbox').fill('plot')
    await eventually(choices).toEqual([`Plot to write#${other}`])
    expect(await dialog.getByRole('button', { name: /One up|top level/ }).count()).toBe(0)
    await button('Close').click()

    await button('Add a blocker').click()
    await dialog.getByRole('searchbox').fill('plot')
    await eventually(choices).toEqual([`Plot to write#${other}`])
    await button('Close').click()
    expect(await page.getByLabel('Assignee').textContent()).not.toContain('outsider')

    await owner.call('creative_share', { id: other, actor: 'bot', level: 'write' })
    await owner.call('creative_share', { id: readable, actor: 'outsider', level: 'read' })
    await page.getByRole('option', { name: 'outsider' }).waitFor({ state: 'attached' })
    await button('New topic').click()
    await eventually(() => dialog.getByRole('option').allTextContents()).toEqual(['None', 'bot'])
    await button('Cancel').click()

    await owner.call('creative_update_service', { id, blocked_by: [await add(owner, 'Hidden')] })
    await page.getByText('or by something hidden from you').waitFor()
    await owner.call('message_post', { topic_id: id, content: '@bot go' })
    await visit(`topics/${id}`)
    await button('Cancel the turn of bot').waitFor()
    expect(await page.getByText('pleach work').count()).toBe(0)

    await visit(`tree?open=${(await owner.as('guest').call('whoami')).inbox_id}`)
    await page.getByRole('heading', { name: 'Inbox' }).waitFor()
    expect(await page.getByRole('button', { name: /^(Move|Archive|Delete)$/ }).count()).toBe(0)
    expect(await page.getByRole('link', { name: 'Runs' }).count()).toBe(0)
  })
})
