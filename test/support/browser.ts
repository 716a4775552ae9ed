import axe from 'axe-core'
import { type Browser, chromium, type Locator, type Page } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { CHROMIUM, OFF_THE_NETWORK } from './chromium.js'
import { trackRequests } from './page-requests.js'
import { tempPostgresUrl } from './postgres.js'
import { IS_ROUGH, roughen } from './rough-network.js'
import { tokenFor } from './server.js'
import { sandbox } from './program.js'
import { startServer } from './start-server.js'

/** Only a guard against a hang. */
const PATIENCE_MS = 60_000

const SKIPPED = `BROWSER TESTS WERE SKIPPED: no Chromium is on the PATH. Install it (Debian: apt-get
install chromium), or set PLEACH_TEST_CHROMIUM=/path/to/chromium`

if (!CHROMIUM && process.env.PLEACH_TEST_NO_SKIPS) throw new Error(SKIPPED)
if (!CHROMIUM) console.error(SKIPPED)

/** One pixel, which a browser can really draw. */
export const PIXEL = Buffer.from('R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=', 'base64')

let browser: Promise<Browser> | undefined

/** For the `afterAll` of each file, since files share this module. */
export async function closeBrowser() {
  await (await browser)?.close()
  browser = undefined
}

/** A fresh profile, which the caller closes. */
export async function newContext() {
  browser ??= chromium.launch({ executablePath: CHROMIUM, args: OFF_THE_NETWORK })
  const context = await (await browser).newContext({ reducedMotion: 'reduce' })
  context.setDefaultTimeout(PATIENCE_MS)
  return context
}

/** A tab of a fresh profile. An error, a breach of the policy or a request elsewhere fails the test. */
export async function newTab(origin: string) {
  const context = await newContext()
  const faults = []
  context.on('weberror', (fault) => faults.push(fault.error().stack))
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== origin) faults.push(`It asked for ${request.url()}`)
  })
  context.on('console', (message) => {
    // A refused call is logged too, and is no fault of the page.
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
      faults.push(message.text())
  })
  await context.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      console.error(`It broke ${event.violatedDirective} with ${event.blockedURI}`),
    ),
  )
  await context.addInitScript(trackRequests)
  if (IS_ROUGH) await roughen(context)
  const page = await context.newPage()
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })

  const dialog = page.getByRole('dialog')
  return {
    page,
    dialog,
    ...partsOf(page),

    /** Goes to a view, and waits until all of it has loaded. */
    visit: async (route: string) => {
      // A late answer may change the address too.
      await settled(page)
      await page.goto(`${origin}/#/${route}`)
      await settled(page)
    },

    /** Fills in the open dialog, by its labels, sends it, and waits for the answer. */
    submit: async (action: string, fields = {}) => {
      for (const [label, value] of Object.entries(fields)) {
        const field = dialog.getByLabel(label, { exact: true }).and(page.locator('[name]'))
        if (await field.evaluate((one) => one.tagName === 'SELECT')) await field.selectOption(value)
        else await field.fill(value)
      }
      const form = await dialog.elementHandle()
      await partsOf(dialog).button(action).click()
      await form.waitForElementState('hidden')
      await settled(page)
    },
  }
}

export function partsOf(place: Page | Locator) {
  const byRole = (role) => (name: string | RegExp) => place.getByRole(role, { name, exact: true })
  return {
    button: byRole('button'),
    link: byRole('link'),
    heading: byRole('heading'),
    card: byRole('article'),
    field: byRole('textbox'),
    see: (text: string | RegExp) =>
      place.getByText(text).filter({ visible: true }).first().waitFor(),
  }
}

/** An empty workspace with the agent `bot`, behind the built `pleach open` in another process. */
export async function servedConsole() {
  const box = sandbox(IS_ROUGH ? tempPostgresUrl() : undefined)
  const owner = await box.library()
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })

  async function start(port = '0') {
    const { ready, stop } = await startServer(
      ['open', '--port', port, '--no-browser'],
      box.folder,
      box.storeEnv,
    )
    return { ...ready, stop: () => stop('SIGKILL') }
  }
  const { url, link, stop } = await start()

  /** As the owner by the link, or as anyone by a token. */
  async function signIn(route = 'tree', actor?: string | number, scope = 'full') {
    const tab = await newTab(url)
    await tab.page.goto(actor ? url : link)
    if (actor) {
      await tab.page.getByLabel('Or paste your token').fill(await tokenFor(owner, actor, scope))
      await tab.button('Sign in').click()
    }
    await tab.button('Sign out').waitFor()
    await tab.visit(route)
    return tab
  }
  const startAgain = () => start(new URL(url).port)
  return { box, owner, bot: owner.as('bot'), url, link, signIn, stop, startAgain }
}

export function eventually(look: () => unknown) {
  return expect.poll(look, { timeout: PATIENCE_MS, interval: 20 })
}

/**
 * Waits until the page has drawn the answer to every request of its own, and asks for no more. What
 * the live stream brings may come before or after that, so a test waits for it by its text.
 */
export function settled(page: Page) {
  return eventually(() => page.evaluate(() => window.unanswered())).toEqual([])
}

/** What axe finds serious or critical. It is evaluated, so the page's policy stays as it is. */
export async function barriersOn(page: Page) {
  await settled(page)
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  const { violations } = await page.evaluate(() =>
    window.axe.run({ resultTypes: ['violations'], preload: false }),
  )
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ target, any }) => `${id} at ${target.join(' ')}: ${any[0]?.message ?? ''}`),
    )
}
