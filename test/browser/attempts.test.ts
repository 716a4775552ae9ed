import { afterAll, describe, expect, it } from 'vitest'
import { workerOf } from '../support/attempt-team.js'
import { closeBrowser, eventually, partsOf, servedConsole, settled } from '../support/browser.js'
import { CHROMIUM } from '../support/chromium.js'
import { HIDDEN, hiddenWork, patchOf, TRACES } from '../support/hidden-work.js'
import { inspect, marked, named, shown } from '../support/inspect.js'
import { addTask } from '../support/program.js'

afterAll(closeBrowser)

const numbers = (count: number) => Array.from({ length: count }, (_, at) => at + 1)

/** A task and its attempt. The server has no repository: all that it shows came from the worker. */
async function attempted(title = 'Paint') {
  const served = await servedConsole()
  const { owner } = served
  for (const name of ['ann', 'bob'])
    await owner.call('actor_add', { name, kind: 'agent', access: 'write' })
  const id = await addTask(owner, title)
  const ann = workerOf(owner, 'ann', { lease: 600 })
  const show = () => owner.call('attempt_show', { id })
  return { ...served, id, ann, show, attempt: await ann.take() }
}

const regionOn = (page, name) => page.getByRole('region', { name, exact: true })

describe.skipIf(!CHROMIUM)('reviewing in the console', () => {
  it('draws of 200 files those that are looked at, and sends each comment to the agent', async () => {
    const { owner, id, attempt, signIn } = await attempted()
    const lines = (file) => numbers(file === 200 ? 900 : 60).map((n) => `const a${n} = ${file}`)
    const diff = numbers(200).map((file) => patchOf(`src/file-${file}.ts`, lines(file)))
    await attempt.submit(true, { diff })

    const { page, button, see, heading } = await signIn(`review/${id}`)
    await page.locator('.token.keyword').first().waitFor()
    await see('Go to a file')
    await page.getByText('Go to a file').click()
    await page.getByRole('button', { name: /^src\/file-200\.ts/ }).click()
    const last = partsOf(regionOn(page, 'src/file-200.ts'))
    await last.button('Show more: 500 lines left').click()
    await last.button('Comment on line 450').click()
    await last.field('Your comment on line 450').fill('Name it')
    await last.button('Comment on src/file-200.ts').click()
    await last.field('Your comment on the file').fill('Split it')
    expect(await page.locator('.diff').count()).toBeLessThan(10)

    await page.reload()
    await see('2 comments on the diff')
    await page.getByLabel('Your comment', { exact: true }).fill('Nearly')
    await button('Send back').dblclick()
    await heading('At work').waitFor()
    const prompt = await owner.call('creative_context', { id })
    for (const text of ['Nearly', 'src/file-200.ts:450: Name it', 'src/file-200.ts: Split it'])
      expect(prompt).toContain(text)
    expect((await owner.call('attempt_show', { id })).round).toBe(2)
  })

  it('says what no line shows, and quotes a removed line that is commented on by keyboard', async () => {
    const { owner, id, attempt, signIn } = await attempted()
    const file = (path, ...lines) => ({
      path,
      added: 1,
      removed: 1,
      patch: `${lines.join('\n')}\n`,
    })
    const head = (path) => `diff --git a/${path} b/${path}`
    const NO_BREAK = '\\ No newline at end of file'
    const diff = [
      file(
        'end',
        head('end'),
        '--- a/end',
        '+++ b/end',
        '@@ -1,2 +1,2 @@',
        ' a',
        '-b',
        '+b',
        NO_BREAK,
      ),
      file('run', head('run'), 'old mode 100644', 'new mode 100755'),
      file(
        'link',
        head('link'),
        'deleted file mode 100644',
        '--- a/link',
        '+++ /dev/null',
        '@@ -1 +0,0 @@',
        '-text',
        head('link'),
        'new file mode 120000',
        '--- /dev/null',
        '+++ b/link',
        '@@ -0,0 +1 @@',
        '+target',
        NO_BREAK,
      ),
      file('bare', '@@ -0,0 +1 @@', '+without a header'),
      patchOf('min.js', ['x'.repeat(6000)]),
    ]
    await attempt.submit(true, { diff })

    const { page, button, see, heading } = await signIn(`review/${id}`)
    await see('The new file has no line break at its end.')
    await see('It was a plain file, and is now an executable file.')
    await see(/^It was a plain file, and is now a symbolic link\.$/)
    await see('+without a header')
    await see('It has very long lines')

    await regionOn(page, 'end').scrollIntoViewIfNeeded()
    await partsOf(regionOn(page, 'end')).button('Comment on line 1').press('ArrowDown')
    await page.keyboard.press('Enter')
    await page.getByLabel('Your comment on removed line 2').fill('Keep it')
    await button('Send back').click()
    await heading('At work').waitFor()
    expect(await owner.call('creative_context', { id })).toContain(
      'end: On the removed line "b" (2 of the old file): Keep it',
    )
  })

  it('takes a verdict only on the commit that is shown', async () => {
    const { owner, id, ann, attempt, show, signIn } = await attempted()
    await attempt.submit(true, { diff: [patchOf('a.txt', ['Harmless'])] })
    const { button, see, heading } = await signIn(`review/${id}`)
    await see('Harmless')
    await button('Send back').click()
    await see('Say what has to change first')

    await owner.call('attempt_review', { id, verdict: 'send_back', comments: 'Again' })
    const { commit } = await (await ann.take()).submit(true, { diff: [patchOf('a.txt', ['New'])] })
    await see('The agent has submitted newer work')
    await see('Harmless')
    expect(await button('Approve').isDisabled()).toBe(true)

    await button('Show the newer work').click()
    await see(/^New$/)
    await button('Approve').click()
    await heading('At work').waitFor()
    expect((await show()).steps.at(-1)).toMatchObject({ kind: 'approved', commit })
  })

  it("keeps an agent's log, report, paths and diff as text, with no barrier", async () => {
    const { id, attempt, signIn } = await attempted()
    const diff = [
      patchOf(`${named('path')}.html`, [marked('line'), 'admin\u202e = true']),
      { path: 'logo.png', status: 'added', added: 0, removed: 0, patch: '', binary: true },
    ]
    const { attempt: worked } = await attempt.work({
      diff,
      report: marked('report'),
      log: `\x1b[31m${marked('log')}`,
    })
    const checked = { commit: worked.commit, passed: true, output: marked('output') }
    await attempt.report('checked', checked)

    const tab = await signIn()
    const findings = await inspect(tab, [
      [
        `review/${id}`,
        [...['report', 'path', 'line'].map(shown), /admin.*202E.* = true/i, 'inary'],
      ],
      [`overview?open=${id}`, [shown('report')]],
      ['activity', [shown('report')]],
      ['board', ['Paint']],
    ])
    expect(findings).toEqual([])
    await regionOn(tab.page, 'In review').getByRole('heading', { name: 'In review 1' }).waitFor()

    await tab.visit(`tree?open=${id}`)
    await tab.page.getByText('Log', { exact: true }).click()
    await tab.see(shown('log'))
    expect(await tab.page.locator('[onerror], body script').count()).toBe(0)
  })
})

describe.skipIf(!CHROMIUM)('an attempt in the console', () => {
  it('shows its log as it grows, a page at a time', async () => {
    const { id, ann, attempt, signIn } = await attempted()
    const print = (log) => ann.call('attempt_heartbeat', { ...attempt.lease, log })
    const { page, see, button } = await signIn(`tree?open=${id}`)
    await see('Nothing has been printed')
    await print('Starting\n')
    await see('Starting')

    await print(numbers(3000).reduce((text, n) => `${text}Line ${n}.\n`, ''))
    await see('Line 3000.')
    const log = page.getByRole('group', { name: 'The log' })
    const newest = await log.textContent()
    expect(newest).toHaveLength(20_000)
    await button('Earlier').click()
    await see('Starting')
    expect((await log.textContent()) + newest).toBe(
      (await ann.call('attempt_log', { id, offset: 0, max_chars: 100_000 })).text,
    )
    await print('Done\n')
    await button('Newest').click()
    await see(/Line 3000\.\s+Done/)
  })

  it('is given to another, tried afresh or stopped with one click each', async () => {
    const { owner, id, show, signIn } = await attempted()
    const bob = workerOf(owner, 'bob', { lease: 600 })
    const { page, button, see } = await signIn(`overview?open=${id}`)
    const panel = partsOf(regionOn(page, 'Attempts'))

    await panel.button('Give to bob').click()
    await see('is for bob now')
    expect(await show()).toMatchObject({ agent: 'ann', stage: 'abandoned' })

    await bob.take()
    await panel.button('Give to ann').waitFor()
    await panel.button('Retry').click()
    await see('It is free for a new attempt')
    const { id: third } = await bob.take()

    await eventually(() => page.getByLabel('Which attempt').inputValue()).toBe(String(third))
    await button('Close the panel').click()
    await button('Stop Paint').click()
    await see('Nobody has a task')
    expect(await show()).toMatchObject({ id: third, stage: 'abandoned' })
    expect((await owner.call('creative_detail', { id })).hold).toContain('stopped')
  })

  it('asks before a click drops finished work, and then says where that is kept', async () => {
    const { id, attempt, show, signIn } = await attempted()
    await attempt.submit()
    const { page, dialog, button, see, submit } = await signIn(`tree?open=${id}`)
    const panel = partsOf(page.getByRole('complementary'))
    for (const name of ['Complete', 'Retry', 'Give to bob']) {
      await panel.button(name).click()
      await see('Drop the finished work?')
      await page.keyboard.press('Escape')
      await dialog.waitFor({ state: 'hidden' })
    }
    expect((await show()).stage).toBe('in_review')

    await button('Stop Paint').click()
    await submit('Stop')
    await see(new RegExp(`pleach/task-${id}-${attempt.id}-`))
  })

  it("retries a failed one from its card, but ends no hold of someone else's", async () => {
    const { owner, signIn } = await servedConsole()
    await owner.call('actor_add', { name: 'ann', kind: 'agent', access: 'write' })
    const ids = [await addTask(owner, 'Plain'), await addTask(owner, 'Legal')]
    const ann = workerOf(owner, 'ann', { rounds: 1 })
    for (const under of ids) await (await ann.take({ under })).submit(false)
    await owner.call('creative_update_service', { id: ids[1], hold: 'Wait for legal' })

    const { card, see } = await signIn('waiting')
    await partsOf(card(/Legal/)).button('Retry').click()
    await see('has changed since this attempt failed')
    await partsOf(card(/Plain/)).button('Retry').click()
    await see('is free for a new attempt')
    const tasks = await Promise.all(ids.map((id) => owner.call('creative_detail', { id })))
    expect(tasks.map(({ hold }) => hold)).toEqual([undefined, 'Wait for legal'])
  })

  it('notifies of what begins to wait while the person is elsewhere', async () => {
    const { attempt, signIn } = await attempted()
    const { page, button, see } = await signIn('overview')
    await page.context().addInitScript(() => {
      window.notified = []
      document.hasFocus = () => false
      window.Notification = class extends EventTarget {
        static permission = 'granted'
        static requestPermission = async () => 'granted'
        constructor(title) {
          super()
          window.notified.push(title)
        }
      }
    })
    await page.reload()
    await button('Notify me').click()
    await see('You are notified')
    await settled(page)

    await attempt.submit()
    await eventually(() => page.title()).toBe('(1) Overview · pleach')
    await eventually(() => page.evaluate(() => window.notified)).toEqual([
      'Notifications are on',
      expect.stringMatching(/Paint.*review/),
    ])
  })
})

describe.skipIf(!CHROMIUM)('the activity in the console', () => {
  it('stays new until its end was reached or it is marked, and is kept over a reload', async () => {
    const { owner, bot, signIn } = await servedConsole()
    const topic_id = await addTask(owner)
    for (const n of numbers(250)) await bot.call('message_post', { topic_id, content: `No. ${n}` })
    const isNew = async () =>
      (await owner.call('activity_list', { since: 'last' })).tasks.length > 0

    const { page, see, button } = await signIn('activity')
    await see('No. 250')
    await settled(page)
    expect(await isNew()).toBe(true)
    await button('Mark all as seen').click()
    await see('Nothing new')

    await bot.call('message_post', { topic_id, content: 'One more' })
    await see('One more')
    await eventually(isNew).toBe(false)
    await page.reload()
    await see('One more')
  })
})

describe.skipIf(!CHROMIUM)('a guest in the console', () => {
  it('sees the work in their share, cannot steer it, and sees nothing of the rest', async () => {
    const { owner, signIn } = await servedConsole()
    const { project, shared, open, hidden } = await hiddenWork(owner)
    const { page, visit, see, button } = await signIn('team', 'guest')

    const views = [
      ['overview', '$1.50'],
      [`overview/${shared}?open=${open}`, 'Did open'],
      ['activity', 'About open'],
      ['board', 'Task open'],
      [`tree?open=${shared}`, '$1.50'],
      [`review/${open}`, 'Line open'],
      ...[project, ...hidden].flatMap((id) =>
        ['overview/', 'activity/', 'review/', 'tree?open='].map((view) => [view + id, 'Not found']),
      ),
    ]
    for (const [route, text] of views) {
      await visit(route)
      await see(text)
      expect(await page.content(), route).not.toMatch(TRACES)
      expect(await button(/^(Stop|Retry|Approve|Send back|Give to|Comment on)/).count()).toBe(0)
    }

    await visit('activity')
    await owner.call('message_post', { topic_id: hidden[1], content: HIDDEN })
    await owner.call('message_post', { topic_id: open, content: 'Later' })
    await see('Later')
    expect(await page.content()).not.toMatch(TRACES)
  })
})
