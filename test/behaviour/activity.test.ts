import { describe, expect, it } from 'vitest'
import { attemptTeam } from '../support/attempt-team.js'
import { refusalOf } from '../support/workspace.js'

const HOUR = 60 * 60_000

/** The team, with a clock that moves between calls and a feed that starts now. */
async function team() {
  const made = await attemptTeam()
  const { owner, clock } = made
  await owner.call('activity_seen', { until: (await owner.call('activity_list')).until })
  const later = () => clock.advance(1000)
  const news = async (args = {}, reader = owner) =>
    wordsOf(await reader.call('activity_list', { since: 'last', ...args }))
  later()
  return { ...made, later, news }
}

/** By title, each deed with its quote. A commit is left out, since tests share their numbers. */
function wordsOf({ tasks }) {
  const line = ({ text, quote }) =>
    `${text.replace(/[0-9a-f]{10}/, 'COMMIT')}${quote ? `: ${quote}` : ''}`
  return Object.fromEntries(tasks.map(({ title, deeds }) => [title, deeds.map(line)]))
}

describe('the activity', () => {
  it('tells an attempt from its start to its landing, and nothing of what followed from it', async () => {
    const { owner, ann, first, later, news } = await team()
    let running = await ann.take()
    later()
    await running.submit(false, { report: 'First try' })
    later()
    running = await ann.take()
    let { commit } = await running.submit()
    later()
    const line_comments = [{ path: 'a.ts', line: 1, text: 'Name it' }]
    await owner.call('attempt_review', { id: first, commit, verdict: 'send_back', line_comments })
    later()
    ;({ commit } = await (await ann.take()).submit())
    later()
    await owner.call('attempt_review', { id: first, commit, verdict: 'approve' })
    later()
    await (await ann.take()).land()

    expect(await news()).toEqual({
      First: [
        'ann began work on it',
        'ann submitted COMMIT: First try',
        'The check failed',
        'ann submitted COMMIT in round 2',
        'The check passed',
        'owner sent it back with 1 comment on the diff: a.ts:1: Name it',
        'ann submitted COMMIT in round 3',
        'The check passed',
        'owner approved COMMIT',
        'ann finished it, and it landed on main as COMMIT',
      ],
    })
  })

  it('tells a question as a pause, and a stop as one deed', async () => {
    const { owner, ann, first, later, news } = await team()
    const running = await ann.take()
    later()
    await ann.call('question_ask', { id: first, text: 'Which one?' })
    later()
    await running.work({ report: 'I asked' })
    later()
    await owner.call('question_answer', { id: first, answer: 'That one' })
    later()
    await owner.call('attempt_stop', { id: first, reason: 'Too dear' })

    expect((await news()).First).toEqual([
      'ann began work on it',
      'ann asked: Which one?',
      'ann paused for the answer: I asked',
      'owner answered: That one',
      'owner stopped the attempt: Too dear',
    ])
  })

  it('tells the edit that ended an attempt', async () => {
    const { ann, first, update, later, news } = await team()
    await ann.take()
    later()
    await update(first, { assignee: 'bob' })
    expect((await news()).First).toContainEqual(expect.stringMatching(/^owner .*bob/))
  })

  it('groups by task, the latest first, and tells an import as one deed', async () => {
    const { owner, first, second, update, later, news } = await team()
    await update(first, { priority: 0 })
    later()
    const items = Array.from({ length: 300 }, (_, at) => `- [ ] Task ${at}`)
    await owner.call('creative_import_service', {
      parent_id: 0,
      markdown: `# Big\n\n${items.join('\n')}`,
    })
    later()
    await owner.call('message_post', { topic_id: second, content: 'Two\nlines' })
    later()
    await owner.call('creative_complete', { ids: [first] })

    const told = await news()
    expect(Object.keys(told)).toEqual(['First', 'Second', 'Big'])
    expect(told.First).toEqual([expect.stringContaining('priority'), 'owner completed it'])
    expect(told.Second).toEqual(['owner wrote: Two lines'])
    expect(told.Big).toEqual(['owner added it, with 300 items under it'])
  })

  it('starts where each reader last looked, at everything or at a subtree', async () => {
    const { owner, add, plan, first, later, news } = await team()
    const other = await add('Other')
    later()
    await owner.call('message_post', { topic_id: first, content: 'One' })

    const { until } = await owner.call('activity_list', { under: plan, since: 'last' })
    await owner.call('activity_seen', { until, under: plan })
    expect(await news({ under: plan })).toEqual({})
    expect(await news({ under: first })).toEqual({})
    expect(Object.keys(await news())).toEqual(['First', 'Other'])
    expect(await news({ under: first }, owner.as('ann'))).toHaveProperty('First')

    await owner.call('activity_seen', { until })
    await owner.call('activity_seen', { until: 1 })
    expect(await news({ under: other })).toEqual({})
    await owner.call('activity_seen', { until: 1e9 })
    await owner.call('message_post', { topic_id: first, content: 'Two' })
    expect(await news()).toEqual({ First: ['owner wrote: Two'] })
  })

  it('goes back by a length or to a time, and refuses what is neither', async () => {
    const { owner, clock, first, news } = await team()
    for (const content of ['Old', 'New']) {
      clock.advance(3 * HOUR)
      await owner.call('message_post', { topic_id: first, content })
    }
    expect(await news({ since: '2h' })).toEqual({ First: ['owner wrote: New'] })
    expect((await news({ since: '2026-01-01T02:00:00Z' })).First).toHaveLength(2)
    for (const args of [{ since: 'lately' }, { since: '1h', after: 1 }, { cursor: 'x' }])
      expect((await refusalOf(owner.call('activity_list', args))).code).toBe('invalid')
  })

  it.each([{ limit: 1 }, { limit: 7 }, { max_chars: 700 }])(
    'gives each deed once over its pages, with %j',
    async (size) => {
      const { owner, add, plan, later } = await team()
      const ids = []
      for (let at = 0; at < 12; at++) ids.push(await add(`Task ${at}`, { parent_id: plan }))
      later()
      await owner.call('creative_complete', { ids })
      for (let at = 0; at < 130; at++)
        await owner.call('message_post', { topic_id: plan, content: `Line ${at}` })

      const linesOf = ({ tasks }) =>
        tasks.flatMap(({ id, deeds }) => deeds.map(({ text, quote }) => `${id} ${text} ${quote}`))
      const whole = linesOf(await owner.call('activity_list', { limit: 500, max_chars: 100_000 }))
      const paged = []
      let cursor
      do {
        const page = await owner.call('activity_list', { ...size, cursor })
        expect(JSON.stringify(page).length).toBeLessThanOrEqual(size.max_chars ?? Infinity)
        paged.push(...linesOf(page))
        cursor = page.next_cursor
      } while (cursor)
      expect(whole.length).toBeGreaterThan(150)
      expect([paged.length, new Set(paged)]).toEqual([whole.length, new Set(whole)])
    },
  )

  it('tells edits of one millisecond once, wherever a page ends', async () => {
    const { owner, first, second, update } = await team()
    for (const [at, id] of [first, second, first].entries())
      await update(id, { priority: [0, 1, 3][at] })
    const told = []
    let cursor
    do {
      const page = await owner.call('activity_list', { since: 'last', limit: 1, cursor })
      told.push(...Object.values(wordsOf(page)).flat())
      cursor = page.next_cursor
    } while (cursor)
    expect(told).toHaveLength(3)
  })

  it('tells a task that one batch adds and completes, and who released an attempted one', async () => {
    const { owner, ann, plan, first, update, later, news } = await team()
    await ann.take()
    later()
    await update(first, { assignee: 'none' })
    later()
    const operations = [
      { action: 'create', ref: 'quick', description: 'Quick', parent_id: plan },
      { action: 'update', id: '$quick', progress: 1 },
    ]
    await owner.call('creative_batch_service', { operations })
    expect(await news()).toEqual({
      Quick: ['owner added it', 'owner completed it'],
      First: ['ann began work on it', 'owner stopped the attempt: The task was released.'],
    })
  })

  it('tells of a subtree in the trash only that it went, and that once', async () => {
    const { owner, plan, first, update, later, news } = await team()
    await owner.call('message_post', { topic_id: first, content: 'Between us' })
    later()
    const operations = [{ action: 'delete', id: plan, subtree: true }]
    await owner.call('creative_batch_service', { operations })
    expect(await news()).toEqual({ Plan: ['owner deleted it'] })

    later()
    await owner.call('creative_undelete', { id: plan })
    later()
    await update(first, { parent_id: 0 })
    expect((await news()).First).toEqual(['owner wrote: Between us', 'owner moved it'])
  })

  it('tells the deletion of a subtree of many events as one deed', async () => {
    const { owner, later, news } = await team()
    const markdown = `# Big\n\n${'- [ ] Task\n'.repeat(2500)}`
    const { tree } = await owner.call('creative_import_service', { parent_id: 0, markdown })
    const { until } = await owner.call('activity_list', { limit: 1 })
    later()
    const operations = [{ action: 'delete', id: tree[0].id, subtree: true }]
    await owner.call('creative_batch_service', { operations })
    expect(await news({ since: undefined, after: until })).toEqual({ Big: ['owner deleted it'] })
  })

  it('does not tell of a change that the reader may not see', async () => {
    const { owner, add, first, update, later, news } = await team()
    await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
    await owner.call('creative_share', { id: first, actor: 'guest', level: 'read' })
    const before = await news({}, owner.as('guest'))
    later()
    await update(first, { blocked_by: [await add('Hidden')] })
    expect(await news({}, owner.as('guest'))).toEqual(before)
  })

  it('keeps a private message from all but its parties, and a deleted one from all', async () => {
    const { owner, first, later, news } = await team()
    await owner.call('message_post', { topic_id: first, content: 'For ann', to: ['ann'] })
    later()
    const { id } = await owner.call('message_post', { topic_id: first, content: 'Oops' })
    await owner.call('message_delete', { id })

    const said = async (name) => JSON.stringify(await news({}, owner.as(name)))
    expect(await said('ann')).toContain('owner wrote privately: For ann')
    expect(await said('bob')).not.toContain('wrote')
    expect(await said('owner')).not.toContain('Oops')
  })
})

describe('a done task', () => {
  it('says who completed it, until it is reopened', async () => {
    const { owner, first, show, later } = await team()
    later()
    await owner.as('bob').call('creative_complete', { ids: [first] })
    const completed = { completed_by: 'bob', completed_at: '2026-01-01T00:00:02.000Z' }
    expect(await show(first)).toMatchObject(completed)
    expect(await owner.call('creative_retrieval_service', { id: first })).toContain(
      `Completed by bob at ${completed.completed_at}`,
    )
    await owner.call('creative_undo_complete', { id: first })
    expect(await show(first)).not.toHaveProperty('completed_by')
  })

  it('names the agent whose work it was and its reviewer, also if the approval completed it', async () => {
    const { owner, ann, first, second, show } = await team()
    await (await ann.take()).submit()
    await owner.call('attempt_review', { id: first, verdict: 'approve' })
    await (await ann.take()).land()
    await (await ann.take()).work({ changed: false })
    await owner.call('attempt_review', { id: second, verdict: 'approve' })
    for (const id of [first, second])
      expect(await show(id)).toMatchObject({ completed_by: 'ann', approved_by: 'owner' })
  })
})

describe("an agent's brief", () => {
  const changesOf = async ({ call }) =>
    (await call('brief', { format: 'json' })).changes.map(({ text }) => text)

  it('says what others did to its tasks since its last write', async () => {
    const { owner, ann, add, first, update, later } = await team()
    const [lost, others] = [await add('Lost'), await add('Not hers')]
    for (const id of [first, lost]) await update(id, { assignee: 'ann' })
    later()
    await ann.call('message_post', { topic_id: first, content: 'On it' })
    later()
    expect(await changesOf(ann)).toEqual([])

    await update(first, { description: 'First, and more' })
    await update(others, { priority: 0 })
    later()
    await owner.call('creative_complete', { ids: [lost] })
    expect(await changesOf(ann)).toEqual([
      `owner completed Creative ${lost}, which you had.`,
      expect.stringMatching(/^owner .*text/),
    ])
    expect(await ann.call('brief', {})).toContain(`[${first}] owner`)

    later()
    await ann.call('message_post', { topic_id: first, content: 'Seen' })
    expect(await changesOf(ann)).toEqual([])
  })

  it("still says so after its worker's heartbeat", async () => {
    const { ann, first, update, later } = await team()
    const running = await ann.take()
    later()
    await update(first, { description: 'First, and more' })
    later()
    await running.heartbeat()
    expect(await changesOf(ann)).toEqual(['owner changed the text'])
  })

  it('stays within its budget, however much has changed', async () => {
    const { ann, add, update, later } = await team()
    const ids = []
    for (let at = 0; at < 30; at++) ids.push(await add('T'.repeat(200)))
    for (const id of ids) await update(id, { assignee: 'ann' })
    later()
    for (const id of ids) await update(id, { hold: 'why '.repeat(100) })

    const brief = await ann.call('brief', {})
    expect(brief).toMatch(/Changed since your last write.*\n.*owner put it on hold/)
    expect(brief.length).toBeLessThanOrEqual(4000)
  })
})
