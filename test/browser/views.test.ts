import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { afterAll, describe, expect, it } from 'vitest'
import { closeBrowser, eventually, newTab, PIXEL, servedConsole } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { inspect, marked, named, shown } from '../support/inspect.js'
import { addTask } from '../support/program.js'
import { script, shop } from '../support/scripts.js'
import { refusalOf } from '../support/workspace.js'

afterAll(closeBrowser)

describe.skipIf(!CHROMIUM)('every view of the console', () => {
  it('says what to do while it is empty, with no barrier', async () => {
    const { url, signIn } = await servedConsole()
    expect(await inspect(await newTab(url), [['tree', ['pleach open']]])).toEqual([])
    const findings = await inspect(await signIn(), [
      ['overview', ['There are no tasks yet']],
      ['activity?since=all', ['owner added bot to the team']],
      ['tree', ['Nothing is planned yet']],
      ['board', ['Nothing is free to take']],
      ['blockers', ['Nothing is blocked']],
      ['search?q=none', ['Nothing matches']],
      ['trash', ['The trash is empty']],
      ['topics', ['Nobody has said anything yet']],
      ['waiting', ['Nothing waits for you']],
      ['runs', ['No scripts yet']],
      ['nowhere', ['There is no such page']],
      ['topics/999', ['Not found']],
      ['tree', ['Paste a Markdown plan'], 'Import'],
    ])
    expect(findings).toEqual([])
  })

  it('keeps markup as text wherever it was written, with no barrier', async () => {
    const { box, owner, signIn } = await servedConsole()
    await owner.call('actor_add', { name: named('agent'), kind: 'agent' })
    const agent = owner.as(named('agent'))
    const id = await addTask(owner, `${marked('title')}\n\n${marked('body')}`, {
      tags: [named('tag')],
    })
    const first = await addTask(owner, marked('first'), { parent_id: id })
    await owner.call('creative_update_service', { id: first, assignee: named('agent') })
    await addTask(owner, marked('second'), { parent_id: id, blocked_by: [first], priority: 0 })
    const gone = await addTask(owner, marked('gone'))
    await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: gone }] })
    const topic = (await owner.call('topic_create', { creative_id: id, name: named('topic') })).id
    await agent.call('message_post', {
      topic_id: topic,
      content: `${marked('message')}\n\n![c](javascript:hit()) ![d](http://localhost/d.png) @bot\n\n    ${'wide '.repeat(60)}\n\n| a | b |\n|-|-|\n| 1 | 2 |`,
      images: [{ filename: `${named('file')}.gif`, data: PIXEL.toString('base64') }],
    })
    const operations = [{ action: 'create', parent_id: id, description: marked('preview') }]
    await refusalOf(agent.call('creative_batch_service', { operations }))
    await box.run(['skills', 'draft', 'deploy', marked('about'), '-'], { input: marked('skill') })
    const files = [
      script('ask', 'return ctx.ask(input)'),
      script('fail', 'throw new Error(input)'),
      shop({ url: 'http://127.0.0.1:9' }),
    ]
    await owner.call('apply', { files })
    for (const name of ['ask', 'fail'])
      await owner
        .call('run', { script: name, input: JSON.stringify(marked(name)), wait: '40s' })
        .catch(() => {})

    const tab = await signIn()
    const findings = await inspect(tab, [
      ['tree', ['title', 'second', 'tag', 'agent'].map(shown)],
      [`tree?open=${id}`, ['body', 'topic'].map(shown)],
      [`tree?open=${id}`, ['The first line is the title'], 'Edit'],
      ['overview', ['first', 'agent', 'preview'].map(shown)],
      ['activity', ['title', 'message', 'agent'].map(shown)],
      ['board', ['first', 'second'].map(shown)],
      ['blockers', ['first', 'second'].map(shown)],
      ['search?q=onerror', ['message', 'title'].map(shown)],
      ['trash', [shown('gone')]],
      ['waiting', ['preview', 'skill', 'ask'].map(shown)],
      ['runs', ['needs its credential']],
      ['runs/1', [shown('ask')]],
      ['runs/2', [shown('fail')]],
      ['team', [shown('agent')]],
      [`topics/${topic}`, ['message', 'agent', 'topic'].map(shown)],
    ])
    expect(await tab.page.getByRole('log').locator('img').getAttribute('alt')).toContain('onerror')
    expect(findings).toEqual([])
  })
})

describe.skipIf(!CHROMIUM)('the console on a big store', () => {
  const numbers = (count: number) => Array.from({ length: count }, (_, at) => at + 1)
  const nodesOn = (page) => page.locator('*').count()
  function meter(page) {
    const counter = { bytes: 0 }
    return page
      .context()
      .newCDPSession(page)
      .then(async (session) => {
        session.on('Network.dataReceived', ({ dataLength }) => (counter.bytes += dataLength))
        await session.send('Network.enable')
        return counter
      })
  }

  it('loads only the tasks that it shows', async () => {
    const { owner, signIn } = await servedConsole()
    const markdown = `# Big\n\n${numbers(4000)
      .map((n) => `- [ ] Task ${n}`)
      .join('\n')}`
    await owner.call('creative_import_service', { markdown, parent_id: 0 })
    const [{ id }] = (await owner.call('creative_children', {})).creatives
    const { page, visit, link } = await signIn('team')
    const fetched = await meter(page)
    for (const route of ['tree', 'board', 'search?q=task', `tree/${id}`]) {
      fetched.bytes = 0
      await visit(route)
      await page.getByRole('button', { name: 'Show more' }).first().waitFor()
      expect(await nodesOn(page), route).toBeLessThan(3000)
      expect(fetched.bytes, route).toBeLessThan(150_000)
    }
    await link(/^Task 30\b/).scrollIntoViewIfNeeded()
    await page
      .getByRole('button', { name: 'Show more' })
      .first()
      .evaluate((one) => one.scrollIntoView())
    await link(/^Task 60\b/).waitFor()
  })

  it("loads older messages in order as one scrolls up, and holds the reader's place", async () => {
    const { owner, bot, signIn, stop, startAgain } = await servedConsole()
    const topic_id = await addTask(owner)
    const say = (n) => bot.call('message_post', { topic_id, content: `Line ${n}.` })
    for (const n of numbers(1500)) await say(n)
    await owner.call('topic_mark_read', { topic_id })
    const { page, visit, see, button } = await signIn('team')
    const fetched = await meter(page)
    await visit(`topics/${topic_id}`)
    await see('Line 1500.')
    expect(await nodesOn(page)).toBeLessThan(2500)
    expect(fetched.bytes).toBeLessThan(100_000)

    const log = page.getByRole('log')
    const lines = async () =>
      (await log.getByText(/^Line \d+\.$/).allTextContents()).map((line) => parseInt(line.slice(5)))
    const placeOf = async (n) => Math.round((await log.getByText(`Line ${n}.`).boundingBox()).y)
    let oldest, place
    for (let turn = 0; turn < 3; turn++) {
      ;[oldest] = await lines()
      place = await log.getByText(`Line ${oldest}.`).evaluate((line) => {
        line.closest('[role=log]').scrollTo(0, -1e9)
        return Math.round(line.getBoundingClientRect().y)
      })
      await eventually(async () => (await lines())[0]).toBeLessThan(oldest)
      expect(Math.abs((await placeOf(oldest)) - place)).toBeLessThan(3)
    }
    await say(1501)
    await see('Line 1501.')
    expect(Math.abs((await placeOf(oldest)) - place)).toBeLessThan(3)
    const all = await lines()
    expect(all).toEqual(numbers(1501).slice(-all.length))

    // More than a page arrives between two looks.
    await stop()
    for (const n of numbers(50)) await say(1501 + n)
    await startAgain()
    await button('51 unread').waitFor()
    await owner.call('creative_update_service', { id: topic_id, description: 'Caught up' })
    await see('Caught up')
    expect((await lines()).slice(0, all.length)).toEqual(all)
    expect(Math.abs((await placeOf(oldest)) - place)).toBeLessThan(3)

    await button('Newest').click()
    await see('Line 1551.')
    await button('Newest').waitFor({ state: 'hidden' })
    const last = await lines()
    expect(last).toEqual(numbers(1551).slice(-last.length))
  })
})

it("keeps the console's script under 150 KB gzipped", () => {
  const built = readFileSync(new URL('../../dist/console/app.js', import.meta.url))
  expect(gzipSync(built).length).toBeLessThan(150_000)
  // The build leaves out what is imported late, so the page may ask only for the diff's bundle.
  expect(String(built).match(/\bimport\(.*?\)/g)).toEqual(['import("./patch.js")'])
})
