import { afterAll, describe, expect, it } from 'vitest'
import { barriersOn, closeBrowser, eventually, partsOf, servedConsole } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask } from '../support/program.js'

afterAll(closeBrowser)

const titlesUnder = async (owner, id?) =>
  (await owner.call('creative_children', { id })).creatives.map(({ title }) => title)

async function garden() {
  const served = await servedConsole()
  const { owner } = served
  const bed = await addTask(owner, 'Bed')
  const dig = await addTask(owner, 'Dig', { parent_id: bed })
  await addTask(owner, 'Sow', { parent_id: bed })
  await addTask(owner, 'Harvest', { blocked_by: [bed] })
  return { ...served, bed, dig }
}

describe.skipIf(!CHROMIUM)('deleting in the console', () => {
  it('asks about what is under a group, keeps the count current, and brings all back', async () => {
    const { owner, bot, signIn, bed, dig } = await garden()
    const { page, dialog, button, see, submit, visit } = await signIn(`tree?open=${bed}`)
    await button('Delete').click()
    await see('This row and the 2 under it')
    await addTask(bot, 'Weed', { parent_id: dig })
    await dialog.getByLabel('This row and the 3 under it').check()
    expect(await barriersOn(page)).toEqual([])
    await submit('Delete')
    await see(/Put "Bed" and the 3 under it in the trash\. Unblocked: .*Harvest/)
    expect(await titlesUnder(owner)).toEqual(['Harvest'])

    await page.setViewportSize({ width: 320, height: 568 })
    await visit('trash')
    await page.locator('.trash').getByText('and the 3 under it').waitFor()
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320)
    await button('Bring back Bed').click()
    await see('The trash is empty')
    expect(await titlesUnder(owner, bed)).toEqual(['Dig', 'Sow'])
  })

  it('says what a delete of one row freed, and undoes it', async () => {
    const { owner, signIn, bed } = await garden()
    const { button, see, submit } = await signIn(`tree?open=${bed}`)
    await button('Delete').click()
    await submit('Delete')
    await see(/Moved up: .*Dig.*Sow.* Unblocked: .*Harvest/)
    await button('Undo').click()
    await eventually(() => titlesUnder(owner)).toEqual(['Bed', 'Harvest'])
    expect(await titlesUnder(owner, bed)).toEqual(['Dig', 'Sow'])
  })

  it('offers a guest neither a subtree nor an undelete that would be refused', async () => {
    const { owner, signIn, bed, dig } = await garden()
    await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
    await owner.call('creative_share', { id: bed, actor: 'guest', level: 'write' })
    await owner.call('creative_share', { id: dig, actor: 'guest', level: 'read' })
    const { page, dialog, button, see, visit } = await signIn(`tree?open=${bed}`, 'guest')
    await button('Delete').click()
    await see('You may not change all that is under it')
    expect(await dialog.getByRole('radio').count()).toBe(1)
    await partsOf(dialog).button('Cancel').click()

    await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: dig }] })
    await visit('trash')
    await page.locator('.trash').getByText('Dig').waitFor()
    expect(await button('Bring back Dig').count()).toBe(0)
  })

  it('offers no new topic under an archived task', async () => {
    const { owner, signIn, bed, dig } = await garden()
    const { page, button } = await signIn(`topics/${dig}`)
    await button('New topic').waitFor()
    await owner.call('creative_update_service', { id: bed, archived: true })
    await button('New topic').waitFor({ state: 'detached' })
    expect(await page.locator('.topic-links').innerText()).toContain('Main')
  })
})
