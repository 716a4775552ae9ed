import { afterAll, describe, expect, it } from 'vitest'
import { barriersOn, closeBrowser, eventually, partsOf, servedConsole } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { lines } from '../support/creative-calls.js'
import { DRAFT } from '../support/skill-drafts.js'
import { refusalOf } from '../support/workspace.js'

afterAll(closeBrowser)

describe.skipIf(!CHROMIUM)('what a person reads before deciding', () => {
  it('marks the words that a batch changes, and warns once that is out of date', async () => {
    const { owner, bot, signIn } = await servedConsole()
    const start = `Release\n\n${'The same words again. '.repeat(8)}Deploy to`
    const { id } = await owner.call('creative_create_service', { description: `${start} staging` })
    const operations = [{ action: 'update', id, description: `${start} production`, hold: 'Legal' }]
    await refusalOf(bot.call('creative_batch_service', { operations }))

    const { page, see, button } = await signIn('waiting')
    await see('hold: none → "Legal"')
    expect(await page.locator('del, ins').allTextContents()).toEqual(['staging', 'production'])
    expect(await barriersOn(page)).toEqual([])

    await owner.call('creative_update_service', { id, description: 'Mine' })
    await see('It cannot be approved')
    expect(await button('Approve').isDisabled()).toBe(true)
  })

  it('pages through an import to its last item', async () => {
    const { bot, signIn } = await servedConsole()
    const markdown = `${lines(210, (at) => `- [x] Task ${at}`)}\n\n  The last body`
    await refusalOf(bot.call('creative_import_service', { markdown, parent_id: 0 }))

    const { page, see, button } = await signIn('waiting')
    await page.getByText('The whole effect: more than 100 changes').click()
    await button('Show more changes').click()
    await see('new 200 "Task 199"')
    await button('Show more changes').click()
    await see('The last body')
    expect(await page.locator('.effect > li').count()).toBe(210)
  })

  it('asks before an older draft replaces a newer version, and tells the agent why not', async () => {
    const { owner, bot, signIn } = await servedConsole()
    for (const body of ['Tag it.', 'Sign it.'])
      await bot.call('SkillDraft', { ...DRAFT, body }, { remote: true })
    for (const step of ['evaluate', 'stage', 'activate'])
      await owner.call(`skill_${step}`, { name: DRAFT.name })

    const { page, dialog, see, button, submit } = await signIn('waiting')
    await see('in place of version 2, which is newer')
    expect(await page.locator('del, ins').allTextContents()).toEqual(['Sign', 'Tag'])
    await button('Promote anyway').click()
    await partsOf(dialog).button('Cancel').click()

    await button('Reject').click()
    await submit('Reject', { Why: 'Version 2 is better' })
    const topic_ids = (await bot.call('whoami')).system_topic_id
    await eventually(() =>
      bot.call('topic_messages', { topic_ids, include_system: true }),
    ).toContain('Version 2 is better')
    expect(await owner.call('Skill', { name: DRAFT.name })).toBe('Sign it.')
  })
})
