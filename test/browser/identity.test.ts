import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { listen } from '../../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { barriersOn, closeBrowser, newTab, servedConsole } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { testWorkspace } from '../support/workspace.js'

afterAll(closeBrowser)

describe.skipIf(!CHROMIUM)('names and keys in the console', () => {
  it("shows a display name beside the name, and a host's data, and erases a person", async () => {
    const { owner, signIn } = await servedConsole()
    await owner.call('actor_add', { name: 'ana', kind: 'person', external_id: 'sso|1234' })
    const ana = owner.as('ana')
    const fields = {
      size: 3,
      url: `https://example.com/${'long/'.repeat(20)}`,
      by: { team: '<b>' },
    }
    const task = { external_id: 'T-12', description: 'Fix the login', assignee: 'me', fields }
    const { id } = await ana.call('creative_upsert', task)
    await ana.call('message_post', { topic_id: id, content: 'Hello' })
    const { page, dialog, button, submit, see, visit } = await signIn('team')

    await button('Edit ana').click()
    await submit('Save', { 'Shown as': 'Ana Silva' })
    await see('Ana Silva @ana')
    await visit(`topics/${id}`)
    await page.getByRole('article').getByText('Ana Silva @ana').waitFor()
    await visit(`tree?open=${id}`)
    await see('T-12')
    await see('{"team":"<b>"}')
    expect(await barriersOn(page)).toEqual([])

    await owner.call('actor_deactivate', { actor: 'ana' })
    await visit('team')
    await button('Erase ana').click()
    await dialog.getByLabel('Also erase all that they wrote').check()
    await see('Erased: 1 message of theirs')
    expect(await barriersOn(page)).toEqual([])
    await submit('Erase for good')

    await button('Reactivate ana').waitFor({ state: 'hidden' })
    expect((await owner.call('creative_detail', { id })).title).toBe('[erased]')
    expect(await owner.call('actor_find', { external_id: 'sso|1234' })).toEqual({ actor: null })
  })

  it("leaves signing in and out to a host's login, and shows both of the viewer's names", async () => {
    const workspace = await testWorkspace()
    await workspace.call('actor_add', { name: 'asilva', kind: 'person', display_name: 'Ana Silva' })
    const login = { workspace, actor: undefined }
    const handler = createHttpHandler({ console: true, authenticate: () => login })
    const server = await listen(handler, '127.0.0.1', 0)
    onTestFinished(() => server.close())
    const { page, button, heading } = await newTab(server.url)

    await page.goto(server.url)
    await heading('You are not signed in').waitFor()
    expect(await page.getByLabel('Or paste your token').count()).toBe(0)
    expect(await barriersOn(page)).toEqual([])

    login.actor = 'asilva'
    await button('Try again').click()
    const names = page.locator('.me bdi')
    await names.getByText('@asilva').waitFor()
    expect(await button('Sign out').count()).toBe(0)
    const isCut = await names.evaluateAll((all) =>
      all.map((one) => one.scrollWidth > one.clientWidth),
    )
    expect(isCut).toEqual([false, false])
  })
})
