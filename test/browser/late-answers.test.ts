import { afterAll, describe, expect, it } from 'vitest'
import { closeBrowser, partsOf, servedConsole, settled } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { addTask } from '../support/program.js'

afterAll(closeBrowser)

/** Holds the command back. The function that this gives lets it go, and waits for its answer. */
async function holdBack(page, command) {
  let release
  const released = new Promise((resolve) => (release = resolve))
  await page.route(`**/api/${command}`, (route) => released.then(() => route.continue()), {
    times: 1,
  })
  return () => {
    release()
    return settled(page)
  }
}

describe.skipIf(!CHROMIUM)('a late answer in the console', () => {
  it('closes no dialog or panel that was opened meanwhile', async () => {
    const { owner, signIn } = await servedConsole()
    const id = await addTask(owner, 'Dig')
    await addTask(owner, 'Plant')
    const { page, dialog, button, link, field, heading } = await signIn(`tree?open=${id}`)

    const moveDown = () => button('One down').click()
    const pickAndLeave = async () => {
      await partsOf(dialog)
        .button(/^Plant/)
        .click()
      await button('Close').click()
    }
    for (const [opener, act] of [
      ['Move', moveDown],
      ['Add a blocker', pickAndLeave],
    ]) {
      const answer = await holdBack(page, 'creative_update_service')
      await button(opener).click()
      await settled(page)
      await act()
      await button('Change the tags').click()
      await field('Tags').fill('half a tag')
      await answer()
      expect(await dialog.count(), opener).toBe(1)
      await button('Cancel').click()
    }

    await button('Stop waiting for Plant').waitFor()
    const answer = await holdBack(page, 'creative_batch_service')
    await button('Delete').click()
    await link(/^Plant/).click()
    await heading('Plant').waitFor()
    await answer()
    expect(await heading('Plant').count()).toBe(1)
  })
})
