import { describe, expect, it } from 'vitest'
import { lines } from '../support/creative-calls.js'
import { claimNext, HOUR, readyIds, remove, undelete, workTeam } from '../support/work-team.js'
import { refusalOf } from '../support/workspace.js'

async function claimedTask() {
  const team = await workTeam()
  const task = await team.w.add('Task')
  await claimNext(team.ada)
  return { ...team, task }
}

describe('the ready list', () => {
  it('holds open, unassigned leaves, by priority and then age', async () => {
    const { w } = await workTeam()
    const top = await w.add('Top')
    const low = await w.add('Low', top, { priority: 4 })
    const [older, newer] = [await w.add('Older', top), await w.add('Newer', top)]
    const urgent = await w.add('Urgent', top, { priority: 0 })
    await w.add('Done', top, { progress: 1 })
    await w.add('Note', older, { note: true })
    await w.link(low, top)
    await w.update(await w.add('Given', top), { assignee: 'ada' })
    expect(await readyIds(w)).toEqual([urgent, older, newer, low])
    await w.refuses('invalid', () => w.update(low, { priority: 5 }))
  })

  it('narrows by subtree and by tags in any case', async () => {
    const { w } = await workTeam()
    const top = await w.add('Top')
    const outside = await w.add('Outside', undefined, { tags: 'Bug' })
    const [bug, ui] = [
      await w.add('B', top, { tags: 'bug' }),
      await w.add('U', top, { tags: 'ui' }),
    ]
    expect(await readyIds(w, { under: top })).toEqual([bug, ui])
    expect(await readyIds(w, { tags: 'BUG' })).toEqual([outside, bug])
    expect(await claimNext(w, { under: top, tags: 'ui' })).toBe(ui)
  })

  it.each([2, 12])('a claim heeds each of %i shares', async (count) => {
    const { w, ada } = await workTeam()
    const top = await w.add('Top')
    await w.call('creative_share', { id: top, actor: 'ada', level: 'write' })
    for (let at = 1; at < count; at++) {
      const level = at % 2 ? 'read' : 'no_access'
      await w.call('creative_share', { id: await w.add('Kept', top), actor: 'ada', level })
    }
    const free = await w.add('Free\nWith care', top)
    expect((await ada.call('creative_ready', { claim: true })).claimed).toMatchObject({
      id: free,
      parent: 'Top',
      description: 'Free\nWith care',
    })
  })

  it('reaches every task within max_chars, and refuses a damaged cursor', async () => {
    const { w } = await workTeam()
    await w.importText(lines(30, (at) => `- [ ] task ${at} ${'x'.repeat(80)}`))
    const ids = []
    let cursor
    do {
      const page = await w.call('creative_ready', { max_chars: 1000, cursor })
      expect(JSON.stringify(page).length).toBeLessThanOrEqual(1000)
      ids.push(...page.creatives.map(({ id }) => id))
      cursor = page.next_cursor
    } while (cursor)
    expect(new Set(ids).size).toBe(30)
    await w.refuses('invalid', () => readyIds(w, { cursor: 'nonsense' }))
  })

  it.each([
    ['a hold', () => ({ hold: 'merge' }), { hold: '' }],
    ['archiving', () => ({ archived: true }), { archived: false }],
    ['a blocker', (other) => ({ blocked_by: [other] }), { blocked_by: [] }],
  ])('leaves out the whole subtree under %s', async (_, stop, resume) => {
    const { w } = await workTeam()
    const [top, other] = [await w.add('Top'), await w.add('Other')]
    const leaf = await w.add('Leaf', await w.add('Middle', top))
    await w.update(top, stop(other))
    const late = await w.add('Late', top)
    expect(await readyIds(w)).toEqual([other])
    await w.update(top, resume)
    expect(await readyIds(w)).toEqual([other, leaf, late])
  })

  it('shows a reader what it may read, and lets it claim only where it may write', async () => {
    const { w, ada } = await workTeam()
    const [hidden, readable] = [await w.add('Hidden'), await w.add('Readable')]
    await w.share(hidden, 'ada', 'no_access')
    await w.share(readable, 'ada', 'read')
    expect(await readyIds(ada)).toEqual([readable])
    expect(await ada.call('creative_ready', { claim: true })).toMatchObject({ claimed: null })
    await w.refuses('not_found', () => readyIds(ada, { under: hidden }))
  })
})

describe('a claim', () => {
  it('never goes to two callers', async () => {
    const { w, ada, bo } = await workTeam()
    const tasks = [await w.add('A'), await w.add('B')]
    const got = await Promise.all([ada, bo, w].map((who) => claimNext(who)))
    expect(got.filter(Boolean).sort((a, b) => a - b)).toEqual(tasks)
  })

  it('keeps others from taking the task until it is released', async () => {
    const { w, bo, task } = await claimedTask()
    const { error } = await w.refuses('conflict', () => bo.update(task, { assignee: 'me' }))
    expect(error).toContain('ada')
    await w.update(task, { assignee: 'none' })
    expect(await claimNext(bo)).toBe(task)
  })

  it('lapses after two hours without a write, however much its holder reads', async () => {
    const { w, ada, bo, clock, task } = await claimedTask()
    clock.advance(2 * HOUR - 1)
    expect(await readyIds(ada)).toEqual([])
    clock.advance(1)
    expect((await w.get(task)).assignee).toBeUndefined()
    expect(await claimNext(bo)).toBe(task)
    await ada.add('Back')
    expect((await w.get(task)).assignee).toBe('bo')
  })

  it('is kept alive by any write, but not brought back by one', async () => {
    const { w, ada, clock, task } = await claimedTask()
    const write = () => ada.add('Note', undefined, { note: true })
    clock.advance(1.5 * HOUR)
    await write()
    clock.advance(1.5 * HOUR)
    expect(await readyIds(w)).toEqual([])
    clock.advance(HOUR)
    await write()
    expect(await readyIds(w)).toEqual([task])
  })

  it('is what assigning to oneself makes, while being assigned never lapses', async () => {
    const { w, ada, clock } = await workTeam()
    const [taken, given] = [await w.add('Taken'), await w.add('Given')]
    await ada.update(taken, { assignee: 'ada' })
    await w.update(given, { assignee: 'ada' })
    clock.advance(3 * HOUR)
    expect(await readyIds(w)).toEqual([taken])
  })

  it('does not lapse on hold, where the task still blocks others', async () => {
    const { w, ada, clock, task } = await claimedTask()
    await w.add('Next', undefined, { blocked_by: [task] })
    await ada.update(task, { hold: 'waiting for merge' })
    clock.advance(9 * HOUR)
    expect(await readyIds(w)).toEqual([])
    await ada.update(task, { hold: '' })
    expect((await w.get(task)).assignee).toBe('ada')
  })

  it.each([{ hold: 'later' }, { progress: 1 }])(
    'stays lapsed when another sets %j',
    async (change) => {
      const { w, clock, task } = await claimedTask()
      clock.advance(3 * HOUR)
      await w.update(task, change)
      expect((await w.get(task)).assignee).toBeUndefined()
    },
  )

  it('still lapses after its task has been in the trash', async () => {
    const { w, ada, clock, task } = await claimedTask()
    await remove(w, task)
    await ada.add('Note', undefined, { note: true })
    await undelete(w, task)
    clock.advance(3 * HOUR)
    expect(await readyIds(w)).toEqual([task])
  })

  it('lets its holder write with the version read after it lapsed', async () => {
    const { ada, clock, task } = await claimedTask()
    clock.advance(3 * HOUR)
    const { version } = await ada.get(task)
    expect((await ada.update(task, { progress: 1, if_version: version })).progress).toBe(1)
  })

  it('starts afresh when the batch that makes it is approved hours later', async () => {
    const { w, ada, clock, task } = await claimedTask()
    const id = await w.add('Second')
    const { approval_id } = await refusalOf(ada.batch({ action: 'update', id, assignee: 'me' }))
    clock.advance(3 * HOUR)
    await w.call('approval_approve', { id: approval_id })
    expect(await readyIds(w)).toEqual([task])
  })

  it('ends when its completed task is reopened', async () => {
    const { w, ada, task } = await claimedTask()
    await ada.update(task, { progress: 1 })
    await w.refuses('invalid', () => w.update(task, { reopen: true, progress: 1 }))
    expect((await w.update(task, { reopen: true })).progress).toBe(0)
    expect(await readyIds(w)).toEqual([task])
  })

  it('brings a warning when its leaf gets a first child', async () => {
    const { ada, task } = await claimedTask()
    const child = (more = {}) => ada.create({ description: 'Part', parent_id: task, ...more })
    expect((await child({ note: true })).warnings).toBeUndefined()
    expect((await child()).warnings).toEqual([expect.stringContaining('follows its children')])
    expect((await child()).warnings).toBeUndefined()
  })
})

it('nobody is assigned what they may not read', async () => {
  const { w } = await workTeam()
  const task = await w.add('Task')
  await w.share(task, 'ada', 'no_access')
  const { error } = await w.refuses('conflict', () => w.update(task, { assignee: 'ada' }))
  expect(error).toContain('Share it')
  await w.refuses('not_found', () => w.update(task, { assignee: 'nobody' }))
})
