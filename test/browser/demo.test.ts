import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { barriersOn, closeBrowser, eventually, newTab, partsOf } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { tooWideOn } from '../support/inspect.js'
import { tempFolder } from '../support/workspace.js'

afterAll(closeBrowser)

const DEMO = fileURLToPath(new URL('../../examples/demo/run.mjs', import.meta.url))
const README = 'Describe the helpers in the README'

/** `npm run demo -- --console`, once it has printed its link. */
async function startDemo() {
  const folder = tempFolder()
  const demo = spawn(process.execPath, [DEMO, '--console', '--no-browser', '--port', '0'], {
    env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const ended = once(demo, 'close')
  const errors = text(demo.stderr)
  const stop = async () => (demo.kill(), (await ended)[0])
  onTestFinished(async () => {
    await stop()
  })

  const link = await new Promise<string>((resolve, reject) => {
    createInterface({ input: demo.stdout })
      .on('line', (line) => line.includes('#/sign-in/') && resolve(line))
      .on('close', () => void errors.then((said) => reject(new Error(`No link: ${said}`))))
  })
  const [scratch] = readdirSync(folder).filter((name) => name.startsWith('pleach-demo-'))
  const cwd = join(folder, scratch, 'recipe-kit')
  const landed = (path) => String(execFileSync('git', ['show', `pleach/landed:${path}`], { cwd }))
  return { link, landed, stop }
}

describe.skipIf(!CHROMIUM)("the demo's plan, steered from the console alone", () => {
  it.each([
    ['desktop', 'light', 1280],
    ['desktop', 'dark', 1280],
    ['phone', 'light', 390],
    ['phone', 'dark', 390],
  ])(
    'lands on a %s in %s',
    async (_, colorScheme, width) => {
      const demo = await startDemo()
      const { page, button, link, see, card, heading } = await newTab(new URL(demo.link).origin)
      await page.setViewportSize({ width, height: 800 })
      await page.emulateMedia({ colorScheme })

      const findings = []
      const look = async (where) => {
        const found = [...(await barriersOn(page)), ...(await tooWideOn(page))]
        findings.push(...found.map((one) => `${where}: ${one}`))
      }
      const region = (name) => page.getByRole('region', { name, exact: true })
      const goTo = (name) =>
        page.getByRole('navigation').getByRole('link', { name }).first().click()
      const review = (title) => partsOf(card(title).filter({ hasText: 'review' })).link('Review')
      const approve = async (title) => {
        await review(title).click()
        await button('Approve').click()
        await heading('At work').waitFor()
      }
      const reviewOf = async (title, round) => {
        const lane = region('At work').getByRole('listitem').filter({ hasText: title })
        await lane.filter({ hasText: round }).getByText('In review').waitFor()
      }

      // What needs me: two reviews and a question.
      await page.goto(demo.link)
      await eventually(() => page.title()).toBe('(3) Overview · pleach')
      await review(/Scale a recipe/).waitFor()
      await look('overview')

      await review(/Scale a recipe/).click()
      await see('The check passed')
      await region('scale.mjs').scrollIntoViewIfNeeded()
      await partsOf(region('scale.mjs')).button('Comment on line 2').click()
      await page.getByLabel('Your comment on line 2').fill('Round it to one decimal')
      await look('review')
      await button('Send back').click()

      await approve(/Make a shopping list/)
      await see('1 of 4 done')
      await button('metric').click()
      await approve(/Convert cups/)

      // The comment reached the agent. Its work then conflicts with what has landed meanwhile.
      await reviewOf('Scale a recipe', 'round 3')
      await review(/Scale a recipe/).click()
      await region('scale.mjs').scrollIntoViewIfNeeded()
      await region('scale.mjs').getByText('scale.mjs:2: Round it to one decimal').waitFor()
      await button('Approve').click()
      await reviewOf('Scale a recipe', 'round 4')
      await approve(/Scale a recipe/)

      // The last agent is stuck, as its log shows.
      await partsOf(region('At work')).link(README).click()
      await see('(try 3)')
      await look('attempt')
      await partsOf(region('Attempts')).button(`Stop ${README}`).click()
      await region('Attempts').getByText('Stopped', { exact: true }).waitFor()
      await partsOf(region('Attempts')).button('Retry').click()
      await partsOf(region('Attempts')).link('Review').click()
      await button('Approve').click()

      // What happened, and what it cost.
      await see('4 of 4 done')
      await eventually(() => page.title()).toBe('Overview · pleach')
      await eventually(() => region('Cost').innerText()).toMatch(
        /Cost \$0\.\d+[^]*Helpers\s+\$[^]*Release\s+\$[^]*cook\s+\$/,
      )
      await look('the end')
      await link(/^What happened/).click()
      for (const deed of [
        'sent it back with 1 comment',
        'owner answered',
        'owner stopped the attempt',
      ])
        await see(deed)
      expect(await page.getByText('cook finished it, and it landed').count()).toBe(4)
      await look('activity')
      await goTo('Overview')
      await link('What happened').click()
      await see('Nothing new')

      expect(findings).toEqual([])
      expect(demo.landed('scale.mjs')).toContain('Round it to one decimal')
      expect(demo.landed('cups.mjs')).toContain('250')
      expect(demo.landed('index.mjs')).toMatch(/scale[^]*shoppingList/)
      expect(await demo.stop()).toBe(0)
    },
    400_000,
  )
})
