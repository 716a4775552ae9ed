import { describe, expect, it, vi } from 'vitest'
import { toJson } from '../../src/domain/core/index.js'
import { BASE, MERGE, WORK } from '../support/context-calls.js'
import { changedFile, LATER, recordsWorkspace } from '../support/record-calls.js'
import { dump, refusalOf } from '../support/workspace.js'

/** A page and all that follow it, each within the budget. The least budget is asked for if need be. */
async function pages(call, tool: string, args, why = 'Read on') {
  const page = await call(tool, args).catch((error) => error)
  if (page.min_chars > args.max_chars)
    return pages(call, tool, { ...args, max_chars: page.min_chars }, why)
  if (page instanceof Error) throw page

  expect(toJson(page).length).toBeLessThan(args.max_chars)
  const next = page.next?.find((one) => one.why === why)
  return [page, ...(next ? await pages(call, tool, next.arguments, why) : [])]
}

describe('the record of an attempt', () => {
  it('has each report, check and review, with who did it', async () => {
    const { add, call, take } = await recordsWorkspace()
    const id = await add('Task')
    await (
      await take(id)
    ).submit({ report: 'First' }, { passed: false, output: '\x1b[31m1 failed\x1b[0m' })
    await (await take(id)).submit({ commit: LATER, cost_usd: 0.25 })
    const line_comments = [{ path: 'a.ts', line: 3, text: 'Null?' }]
    await call('attempt_review', {
      id,
      commit: LATER,
      verdict: 'send_back',
      comments: 'Nearly',
      line_comments,
    })

    const record = await call('attempt_show', { id })
    expect(record).toMatchObject({
      round: 3,
      cost: { usd: 0.25 },
      diff: { file_count: 1, added: 1 },
    })
    expect(record.steps).toMatchObject([
      { round: 1, kind: 'worked', by: 'bot', commit: WORK, text: 'First' },
      { round: 1, kind: 'check_failed', text: '1 failed' },
      { round: 2, kind: 'worked', commit: LATER },
      { round: 2, kind: 'check_passed' },
      { round: 2, kind: 'sent_back', by: 'owner', text: 'Nearly', line_comments },
    ])
    expect((await take(id)).attempt.feedback.text).toBe('Nearly\n\na.ts:3: Null?')
  })

  it.each([160, 1500, 9000])(
    'gives every step and all of a text within %i characters',
    async (max_chars) => {
      const { add, call, take } = await recordsWorkspace()
      const id = await add('Task')
      const output = `${'"😀" failed\n'.repeat(900)}The end`
      for (const commit of [WORK, LATER])
        await (await take(id)).submit({ commit }, { passed: false, output })

      const steps = (await pages(call, 'attempt_show', { id, max_chars }, 'Earlier'))
        .reverse()
        .flatMap((page) => page.steps)
      expect(steps.map(({ kind }) => kind)).toEqual([
        'worked',
        'check_failed',
        'worked',
        'check_failed',
      ])
      expect(steps[3].text).toMatch(/The end$/)
      const parts = await pages(call, 'attempt_show', { id, step: steps[3].id, max_chars })
      expect(parts.map((page) => page.steps[0].text).join('')).toBe(output)
    },
  )

  it('is listed newest first, by subtree and stage, in pages', async () => {
    const { add, call, take } = await recordsWorkspace()
    const plan = await add('Plan')
    const ids = [await add('A', plan), await add('B', plan), await add('Elsewhere')]
    await (await take(ids[0])).submit()
    for (const id of ids.slice(1)) await take(id)

    const tasks = async (args) =>
      (await call('attempt_list', args)).attempts.map((one) => one.creative_id)
    expect(await tasks({ under: plan })).toEqual([ids[1], ids[0]])
    expect(await tasks({ stage: 'in_review' })).toEqual([ids[0]])
    const { next } = await call('attempt_list', { stage: 'working,in_review', limit: 2 })
    expect(await tasks(next[0].arguments)).toEqual([ids[0]])
  })

  it("is hidden outside a guest's share", async () => {
    const { add, take, person } = await recordsWorkspace()
    const [shared, secret] = [await add('Shared'), await add('Secret')]
    const hidden = await take(secret)
    await hidden.submit()
    await take(shared)
    const guest = await person('guest', { [shared]: 'write' })

    for (const tool of ['attempt_show', 'attempt_log', 'attempt_diff'])
      for (const args of [{ id: secret }, { id: shared, attempt: hidden.attempt.id }])
        expect((await refusalOf(guest.call(tool, args))).code).toBe('not_found')
    expect((await refusalOf(guest.call('attempt_show', { id: shared, step: 1 }))).code).toBe(
      'not_found',
    )
    expect((await guest.call('attempt_list')).attempts).toMatchObject([{ creative_id: shared }])
    expect((await guest.call('attention_list')).count).toBe(0)
  })
})

describe('the log', () => {
  it('comes back whole in pages, with no escape sequence', async () => {
    const { add, call, take } = await recordsWorkspace()
    const id = await add('Task')
    const { log, report } = await take(id)
    const long = `x${'😀"'.repeat(4000)}`
    await log('\x1b]0;title\x07\x1b[1mbold\x1b[0m\r\n\x9b2J')
    await log(long)
    await report('released', { log: 'last' })

    const read = await pages(call, 'attempt_log', { id, max_chars: 700 })
    expect(read.map((page) => page.text).join('')).toBe(`bold\n\ufffd2J${long}last`)
    expect((await call('attempt_log', { id, tail: 4 })).text).toBe('last')
  })

  it('keeps its last million characters, and says how many it dropped', async () => {
    const { add, call, take } = await recordsWorkspace()
    const id = await add('Task')
    const { log } = await take(id)
    for (const letter of 'abcdef') await log(letter.repeat(200_000))

    const page = await call('attempt_log', { id })
    expect(page).toMatchObject({ dropped: 200_000, length: 1_200_000 })
    expect(page.text).toMatch(/^b+$/)
  })

  it('is waited for, and writing it is no event and leaves a fresh lease alone', async () => {
    const { add, call, take, workspace, clock } = await recordsWorkspace()
    const id = await add('Task')
    const { log } = await take(id, { lease: 1000 })
    const { next_after: after } = await call('event_list')
    const before = (await dump(workspace.store)).attempts

    const [page] = await Promise.all([call('attempt_log', { id, wait: 50 }), log('hello')])
    expect(page).toMatchObject({ text: 'hello', ended: false })
    expect((await dump(workspace.store)).attempts).toEqual(before)
    expect((await call('event_list', { after })).events).toEqual([])

    clock.advance(300_000)
    expect(Date.parse((await log('more')).lease_until)).toBe(clock.now() + 1_000_000)
    await call('attempt_stop', { id })
    expect((await call('attempt_log', { id, offset: 9, wait: 50 })).ended).toBe(true)
  })
})

it("a server's live answers are not refreshed for each write to a log", async () => {
  const { call, workspace } = await recordsWorkspace()
  const watch = vi.spyOn(workspace.store, 'watch')
  await call('change_wait')

  expect(watch.mock.lastCall[0]).toContain('attempts')
  expect(watch.mock.lastCall[0]).not.toContain('attempt_logs')
})

describe('the diff', () => {
  const diff = [
    ...Array.from({ length: 200 }, (_, at) => changedFile(`src/${at}.ts`)),
    changedFile('long.ts', Array(800).fill('say("😀")')),
    changedFile('one-line.js', ['😀'.repeat(2000)]),
  ]

  it.each([160, 2000, 40_000])(
    'of 200 files comes back whole within %i characters a page',
    async (max_chars) => {
      const { add, call, take } = await recordsWorkspace()
      const id = await add('Task')
      await (await take(id)).submit({ diff })

      const filesOf = async (more) =>
        (await pages(call, 'attempt_diff', { id, max_chars, ...more })).flatMap(
          (page) => page.files,
        )
      const joined = (files) => files.map((file) => file.patch).join('')
      expect(joined(await filesOf({}))).toBe(joined(diff))
      expect(joined(await filesOf({ path: 'long.ts' }))).toBe(diff[200].patch)
      expect(await filesOf({ stat: true })).toEqual(diff.map(({ patch: _, ...file }) => file))
    },
  )

  it('says what it lacks, and how git shows that', async () => {
    const { add, call, take } = await recordsWorkspace()
    const id = await add('Task')
    const lacking = [
      { ...changedFile("it's *.png"), binary: true },
      changedFile('huge.json', ['x'.repeat(200_001)]),
    ]
    await (await take(id)).submit({ diff: lacking, more_files: 5 })

    const git = `git diff ${BASE.slice(0, 10)} ${WORK.slice(0, 10)}`
    expect(await call('attempt_diff', { id })).toMatchObject({
      more_files: 5,
      git,
      files: [
        { omitted: 'binary', git: `${git} -- ':(top,literal)it'\\''s *.png'` },
        { omitted: 'too_large', git: `${git} -- huge.json` },
      ],
    })
  })

  it('is never put together from two commits', async () => {
    const { add, call, take } = await recordsWorkspace()
    const id = await add('Task')
    await (await take(id)).submit({ diff }, { passed: false })
    const { next_cursor: cursor } = await call('attempt_diff', { id, max_chars: 2000 })
    await (await take(id)).submit({ diff, commit: LATER })

    expect((await refusalOf(call('attempt_diff', { id, cursor }))).error).toContain('has changed')
    expect((await call('doctor')).problems).toEqual([])
  })
})

describe('a review that names no commit', () => {
  it('stands only while the task has had one', async () => {
    const { add, call, take } = await recordsWorkspace()
    const id = await add('Task')
    await (await take(id)).submit()
    await call('attempt_review', { id, verdict: 'send_back', comments: 'No' })
    await (await take(id)).submit({ commit: LATER })
    const approve = (commit?: string) => call('attempt_review', { id, verdict: 'approve', commit })

    expect((await refusalOf(approve())).error).toContain('name the commit')
    expect((await refusalOf(approve(WORK))).code).toBe('conflict')
    await call('attempt_stop', { id, retry: true })
    await (await take(id)).submit({ commit: MERGE })
    expect((await refusalOf(approve())).error).toContain('name the commit')
    expect((await approve(MERGE.slice(0, 7))).attempt.stage).toBe('landing')
  })
})

describe('attention_list', () => {
  const waiting = async (caller) =>
    (await caller.call('attention_list')).items.map(({ kind, detail }) => [kind, detail])

  it('has a review for those who may give it, and then a landing that waits, with why', async () => {
    const { add, call, take, person, workspace, clock } = await recordsWorkspace()
    const id = await add('Task')
    await (await take(id)).submit()
    expect(await waiting(workspace)).toEqual([['review', undefined]])
    expect(await waiting(await person('reader', { [id]: 'read' }))).toEqual([])
    expect(await waiting(workspace.as('bot'))).toEqual([])

    await call('attempt_review', { id, verdict: 'approve' })
    expect(await waiting(workspace)).toEqual([])
    clock.advance(61_000)
    expect(await waiting(workspace)).toEqual([['landing', 'No worker is landing it. Start one.']])
    await (await take(id)).report('released', { why: 'The checkout has edits.' })
    expect(await waiting(workspace)).toEqual([['landing', 'The checkout has edits.']])
  })

  it("has an agent's review for a person once that agent does not come", async () => {
    const { add, take, workspace, clock } = await recordsWorkspace()
    await (await take(await add('Task'), { review: 'mute' })).submit()
    expect([await waiting(workspace), await waiting(workspace.as('mute'))]).toEqual([
      [],
      [['review', undefined]],
    ])
    clock.advance(3_600_000)
    expect(await waiting(workspace)).toContainEqual(['review', undefined])
  })

  it('has a failed attempt until its hold ends', async () => {
    const { add, call, take, workspace } = await recordsWorkspace()
    const id = await add('Task')
    await (await take(id, { rounds: 1 })).submit({}, { passed: false, output: '1 failed' })
    const [item] = (await call('attention_list')).items
    expect(item).toMatchObject({
      kind: 'failed_attempt',
      detail: expect.stringContaining('1 failed'),
    })

    await call('creative_batch_service', { operations: [{ action: 'delete', id }] })
    expect(await waiting(workspace)).toEqual([])
    await call('creative_undelete', { id })
    expect(await waiting(workspace)).toHaveLength(1)

    await call(item.next[1].tool, item.next[1].arguments)
    await call('creative_update_service', { id, hold: 'For another reason' })
    expect(await waiting(workspace)).toEqual([])
  })
})

describe('erasing', () => {
  it("a purged task takes all of its attempts' text along", async () => {
    const { add, call, take, workspace } = await recordsWorkspace()
    const id = await add('Task')
    const { log, submit } = await take(id)
    await log('zebra')
    await submit({ report: 'zebra', diff: [changedFile('zebra', ['zebra'])] }, { output: 'zebra' })
    await call('attempt_review', { id, verdict: 'send_back', comments: 'zebra' })
    await call('attempt_stop', { id, reason: 'zebra' }, { once: 'stop' })
    await call('creative_batch_service', { operations: [{ action: 'delete', id }] })
    await call('purge', { trash: true })

    expect(JSON.stringify(await dump(workspace.store))).not.toContain('zebra')
    expect((await call('doctor')).problems).toEqual([])
  })

  it('a purged answer goes from the attempt that was told it', async () => {
    const { add, call, take, workspace } = await recordsWorkspace()
    const id = await add('Task')
    await take(id)
    await workspace.as('bot').call('question_ask', { id, text: 'Which?' })
    await call('question_answer', { id, answer: 'zebra' })
    const { messages, attempts } = await dump(workspace.store)
    expect(attempts[0].answers).toContain('zebra')
    await call('purge', { message_id: messages.find(({ head }) => head.includes('zebra')).id })

    expect(JSON.stringify(await dump(workspace.store))).not.toContain('zebra')
  })

  it('a person takes their name out of attempts, and with their writings their reviews', async () => {
    const { add, call, take, workspace } = await recordsWorkspace()
    await call('actor_add', {
      name: 'quentin',
      email: 'q@example.com',
      kind: 'person',
      access: 'write',
    })
    const quentin = workspace.as('quentin')
    const id = await add('Task')
    const { log, submit } = await take(id)
    await log(`${' '.repeat(3995)}q@example.com`)
    await submit({ report: 'For @quentin', diff: [changedFile('AUTHORS', ['q@example.com'])] })
    const line_comments = [{ path: 'AUTHORS', text: 'zebra' }]
    await quentin.call('attempt_review', {
      id,
      verdict: 'send_back',
      comments: 'zebra',
      line_comments,
    })
    await quentin.call('attempt_stop', { id, reason: 'zebra' })
    await call('actor_deactivate', { actor: 'quentin' })
    await call('actor_erase', { actor: 'quentin', writings: true })

    expect(JSON.stringify(await dump(workspace.store))).not.toMatch(/zebra|quentin|q@example/)
    expect((await call('attempt_log', { id })).text).toContain('erased-')
    expect((await call('attempt_diff', { id })).files[0].patch).toContain('+erased-')
  })
})
