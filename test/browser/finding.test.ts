import { afterAll, describe, expect, test } from 'vitest'
import { barriersOn, closeBrowser, partsOf, servedConsole } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask } from '../support/program.js'
import { beads } from '../support/tracker-files.js'

afterAll(closeBrowser)

describe.skipIf(!CHROMIUM)('finding work in the console', () => {
  test('the Add dialog shows the open tasks that are like the title being typed', async () => {
    const { owner, signIn } = await servedConsole()
    const id = await addTask(owner, 'Fix login crash on Safari')
    const { page, dialog, button } = await signIn()
    await button(/^Add/).first().click()

    const title = dialog.getByLabel('Title', { exact: true })
    const similar = partsOf(dialog).link(/Fix login crash on Safari/)
    await title.fill('Safari: login page crashes')
    expect(await similar.getAttribute('href')).toContain(`open=${id}`)
    expect(await title.inputValue()).toBe('Safari: login page crashes')
    expect(await barriersOn(page)).toEqual([])

    await title.fill('Write the changelog')
    await similar.waitFor({ state: 'hidden' })
  })

  test('search finds an id and a tag', async () => {
    const { owner, signIn } = await servedConsole()
    const id = await addTask(owner, 'Numbered')
    await addTask(owner, 'Labelled', { tags: 'ui' })
    const { page, link } = await signIn('search')

    for (const [query, found] of [
      [`#${id}`, /Numbered/],
      ['tag:ui', /Labelled/],
    ]) {
      await page.getByRole('searchbox', { name: 'Search' }).fill(query)
      await page.keyboard.press('Enter')
      await link(found).waitFor()
      expect(await page.locator('.result').count()).toBe(1)
    }
  })

  test('a tracker is imported again under a new group only after a warning', async () => {
    const { owner, signIn } = await servedConsole()
    const files = beads({ id: 'a-1' })
    await owner.call('tracker_import', { files, parent_id: 0 })
    const count = async () => (await owner.call('creative_list', {})).creatives.length
    const { page, dialog, button, see } = await signIn()
    await page.setViewportSize({ width: 320, height: 640 })

    await button(/^Import/)
      .first()
      .click()
    const file = { name: files[0].path, mimeType: '', buffer: Buffer.from(files[0].content) }
    await dialog.locator('[name=file]').setInputFiles(file)
    await dialog.getByLabel('Put it under a new task named').fill('Again')
    await partsOf(dialog).button('Import').click()
    await see('1 item of this tracker came in before, at the top level')
    expect(await count()).toBe(1)

    await button('Import anyway').click()
    await see('Imported 1 item')
    expect(await count()).toBe(3)
  })
})
