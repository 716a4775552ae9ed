import { barriersOn, eventually } from './browser.js'

const TAG = '<img src=x onerror=hit()>'
const UNBREAKABLE = 'w'.repeat(70)
const MARKUP = `${TAG}<script>hit()</script> [a](javascript:hit()) <a href="javascript:hit()">b</a>`
export const marked = (place: string) => `${place} ${MARKUP} ${UNBREAKABLE}`
export const named = (place: string) => `${place} ${TAG} ${UNBREAKABLE}`
export const shown = (place: string) => `${place} ${TAG}`

/** Whatever any of that would have become, had it been taken for markup. */
const INTRUDERS =
  'body script, [onerror], img[src=x], [href^="javascript:" i], [src^="javascript:" i]'

/** The findings of each view, in light and in dark and on a phone. */
export async function inspect({ page, dialog, visit, see, button }, views) {
  const findings = []
  const look = async (where) =>
    findings.push(...(await barriersOn(page)).map((one) => `${where}: ${one}`))
  for (const [route, texts, opener] of views) {
    await page.setViewportSize({ width: 1280, height: 720 })
    await visit(route)
    if (opener) await button(opener).first().click()
    for (const text of texts) await see(text)
    await eventually(() => page.getByText('Loading…').filter({ visible: true }).count()).toBe(0)
    const where = `${route} ${opener ?? ''}`
    if ((await page.locator(INTRUDERS).count()) > 0) findings.push(`${where}: text became markup`)

    await page.emulateMedia({ colorScheme: 'light' })
    await look(`${where} light`)
    await page.emulateMedia({ colorScheme: 'dark' })
    await page.setViewportSize({ width: 390, height: 780 })
    await look(`${where} dark phone`)
    findings.push(...(await tooWideOn(page)).map((one) => `${where}: ${one}`))
    if (opener) await page.keyboard.press('Escape')
    await dialog.waitFor({ state: 'hidden' })
  }
  return findings
}

/** What scrolls sideways. The picture of blockers is panned within its frame, as a map is. */
export function tooWideOn(page) {
  return page.evaluate(() =>
    [
      ...document.querySelectorAll(
        'html, main, dialog, aside, .view, .scroller:not(.graph), [role=log]',
      ),
    ]
      .filter((one) => one.scrollWidth > one.clientWidth + 1)
      .map((one) => `${one.localName}.${one.className} scrolls sideways`),
  )
}
