import { afterAll, describe, expect, it } from 'vitest'
import { closeBrowser, servedConsole, settled } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'

afterAll(closeBrowser)

describe.skipIf(!CHROMIUM)('a team of more than a list holds', () => {
  it('has its last member assigned, shared with, pinned and given a token by name', async () => {
    const { owner, signIn } = await servedConsole()
    for (let n = 0; n < 200; n++) await owner.call('actor_add', { name: `a${n}`, kind: 'agent' })
    await owner.call('actor_add', { name: 'last', kind: 'agent' })
    const { id } = await owner.call('creative_create_service', { description: 'Dig' })
    const pinned = async () =>
      (await owner.call('topic_list', { creative_id: id })).topics[0].primary_agent?.name
    const { page, dialog, button, see, submit, visit } = await signIn(`tree?open=${id}`)

    await button('Assign by name').click()
    await submit('Assign', { Name: 'last' })
    expect((await owner.call('creative_detail', { id })).assignee).toBe('last')

    await visit('team')
    await button('New token').click()
    await dialog.getByLabel('For', { exact: true }).fill('last')
    await button('Create').click()
    await see('The token of last')
    await button('Done').click()
    await dialog.waitFor({ state: 'hidden' })

    await visit(`topics/${id}`)
    await button('Pin an agent').click()
    await submit('Save', { 'Pinned agent': 'last' })
    expect(await pinned()).toBe('last')

    await visit(`tree?open=${id}`)
    await button('Share').click()
    await dialog.getByLabel('With').fill('last')
    await dialog.getByRole('button', { name: 'Share', exact: true }).click()
    await button('Remove the share of last').waitFor()
    await settled(page)
    await page.keyboard.press('Escape')
    await dialog.waitFor({ state: 'hidden' })
    expect(await owner.call('creative_detail', { id })).toMatchObject({
      shares: [{ actor: 'last', level: 'read' }],
    })
  })
})
