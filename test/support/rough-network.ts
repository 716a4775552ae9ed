import { setTimeout as sleep } from 'node:timers/promises'
import type { BrowserContext, Page, Route } from 'playwright-core'

/** With `npm run test:rough`, the browser tests run on Postgres and through `roughen`. */
export const IS_ROUGH = import.meta.env.MODE === 'rough'

/** Uneven, so that answers overtake each other. */
const DELAYS_MS = [40, 160, 80, 20, 120]

/** The server does the call, and the page never hears of it. */
export async function loseAnswer(route: Route) {
  // If the request itself fails, the page must not be left waiting.
  await route.fetch({ timeout: 0 }).catch(() => undefined)
  await route.abort('connectionreset')
}

/** Loses every answer to the command, until the function that this gives is called. */
export async function cutAfter(page: Page, command: string) {
  const url = `**/api/${command}`
  await page.route(url, loseAnswer)
  return () => page.unroute(url)
}

/** Slows every request, and loses the first answer to each write. */
export async function roughen(context: BrowserContext) {
  const sent = new Set()
  let count = 0
  await context.route('**/*', async (route) => {
    await sleep(DELAYS_MS[count++ % DELAYS_MS.length])
    const key = route.request().headers()['idempotency-key']
    // A token is shown once, so a lost one stays lost. That has a test of its own.
    const isLost = key && !sent.has(key) && !route.request().url().endsWith('/token_create')
    sent.add(key)
    // The test may have ended meanwhile.
    await (isLost ? loseAnswer(route) : route.continue()).catch(() => undefined)
  })
}
