import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { type Browser, chromium, type Page } from 'playwright-core'
import { listen } from '../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../src/entry-points/http.js'
import { CHROMIUM, OFF_THE_NETWORK } from '../test/support/chromium.js'
import { interleave, type Row, rowOf, type Timing, timingOf } from './measure.js'
import { seeded } from './paging.js'
import { planOf, type Shape } from './plans.js'
import { newSqlitePath } from './stores.js'

const ROUNDS = 10
const FRAMES = 600

/** The hardest tree to show: all of it under five parents. */
const WIDE: Shape = { name: 'wide', fanOut: (size) => size / 5, isDone: (task) => task % 3 === 0 }

interface Served {
  readonly page: Page
  /** Each a link, and what shows once it has loaded. */
  readonly views: Record<string, readonly [string, string]>
  close(): Promise<void>
}

export async function* consoleRows(): AsyncGenerator<Row> {
  if (!CHROMIUM) return console.error('The console rows are left out. Install Chromium.')
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: OFF_THE_NETWORK })
  const large = await served(browser, 50_000, 100_000)
  const small = await served(browser, 500, 1000)

  for (const name of Object.keys(large.views)) {
    const timings = await interleave(
      () => show(large, name),
      () => show(small, name),
      ROUNDS,
    )
    yield rowOf(
      'Console',
      `Open ${name}, 50,000 Creatives and 100,000 messages against 500 and 1,000`,
      timings,
      2,
    )
  }
  for (const [name, selector, step] of [
    ['the outline', '.outline', 200],
    ['a topic', '.messages', -200],
  ] as const) {
    await show(large, name)
    const { median, p95 } = await framesWhileScrolling(large.page, selector, step)
    const rows = await large.page.locator('.row, .message').count()
    const figures = `${median.toFixed(0)} (${p95.toFixed(0)}), ${rows} rows loaded`
    yield {
      group: 'Console',
      work: `A frame while scrolling ${name}: 95th percentile against 1/60 s`,
      figures,
      ratio: p95 / (1000 / 60),
      atMost: 3,
    }
  }

  const kilobytes = gzipSync(readFileSync('dist/console/app.js')).length / 1000
  yield {
    group: 'Console',
    work: 'The script, gzipped, against 150 KB',
    figures: `${kilobytes.toFixed(0)} KB`,
    ratio: kilobytes / 150,
    atMost: 1,
  }
  await browser.close()
  await Promise.all([large.close(), small.close()])
}

async function served(browser: Browser, creatives: number, messages: number): Promise<Served> {
  const { workspace, topicId } = await seeded(newSqlitePath(), messages)
  const { tree } = await workspace.call('creative_import_service', {
    markdown: planOf(creatives, WIDE),
    parent_id: 0,
  })
  const group = tree[0]?.children[0]?.id ?? 0
  await workspace.call('creative_update_service', { id: group + 3, blocked_by: [group + 2] })
  // So that the first page of the activity is full at both sizes.
  for (let count = 0; count < 100; count++)
    await workspace.call('message_post', { topic_id: group, content: 'Going well' })

  const server = await listen(createHttpHandler({ workspace }), '127.0.0.1', 0)
  const page = await browser.newPage()
  await page.goto(`${server.url}/#/sign-in/${(await workspace.call('sign_in_link', {})).secret}`)
  await page.waitForSelector('.shell')
  return {
    page,
    views: {
      'the overview': [`${server.url}/#/overview`, '.tally'],
      'the activity': [`${server.url}/#/activity?since=all`, '.deeds'],
      'the outline': [`${server.url}/#/tree/${group}`, '.row'],
      'the board': [`${server.url}/#/board`, '.lane:last-child .task'],
      'the blockers': [`${server.url}/#/blockers`, '.box'],
      'a topic': [`${server.url}/#/topics/${topicId}`, '.message'],
    },
    close: () => server.close().then(() => workspace.close()),
  }
}

/** From an empty tab, so that nothing but the page's own files is cached. */
async function show({ page, views }: Served, name: string): Promise<void> {
  const [link, selector] = views[name] ?? ['', '']
  await page.goto('about:blank')
  await page.goto(link)
  await page.waitForFunction((wanted) => document.querySelector(wanted) !== null, selector)
}

async function framesWhileScrolling(page: Page, selector: string, step: number): Promise<Timing> {
  const gaps: number[] = await page.evaluate(`(async () => {
    const gaps = []
    for (let last = await new Promise(requestAnimationFrame); gaps.length < ${FRAMES}; ) {
      document.querySelector('${selector}').scrollBy(0, ${step})
      const now = await new Promise(requestAnimationFrame)
      gaps.push(now - last)
      last = now
    }
    return gaps
  })()`)
  return timingOf(gaps)
}
