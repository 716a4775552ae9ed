import { describe, expect, it } from 'vitest'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { fakeClock } from '../support/workspace.js'

const HOUR = 3_600_000

const titles = async (w, args = {}) =>
  (await w.call('creative_list', args)).creatives.map(({ title }) => title)

/** One Creative in each state, named after it. */
async function everyState() {
  const clock = fakeClock()
  const w = await treeWorkspace({ clock })
  await w.person('ana')
  const group = await w.add('group')
  const ready = await w.add('ready', group, { priority: 0, tags: 'UI' })
  await w.update(await w.add('active', group), { assignee: 'ana' })
  await w.add('blocked', group, { blocked_by: [ready], priority: 4 })
  await w.update(await w.add('held'), { hold: 'Later' })
  await w.add('done', undefined, { progress: 1 })
  const archived = await w.add('archived')
  await w.add('under archived', archived)
  await w.update(archived, { archived: true })
  await w.batch({ action: 'delete', id: await w.add('deleted') })
  await w.link(ready)
  return { w, clock, group, ready }
}

describe('creative_list', () => {
  it.each([
    [{}, ['held', 'blocked', 'active', 'ready', 'group']],
    [{ state: 'ready' }, ['ready']],
    [{ state: 'Active, held' }, ['held', 'active']],
    [{ state: ['done'] }, ['done']],
    [{ state: 'note' }, ['Inbox']],
    [{ state: 'archived' }, ['under archived', 'archived']],
    [{ assignee: 'ana' }, ['active']],
    [{ assignee: 'me' }, []],
    [{ assignee: 'none', priority: 2 }, ['held', 'group']],
    [{ priority: '4,0' }, ['blocked', 'ready']],
    [{ tags: 'ui,other' }, ['ready']],
    [{ order: 'priority' }, ['ready', 'held', 'active', 'group', 'blocked']],
  ])('lists %j', async (args, expected) => {
    expect(await titles((await everyState()).w, args)).toEqual(expected)
  })

  it('lists what lies under a Creative', async () => {
    const { w, group } = await everyState()
    expect(await titles(w, { under: `#${group}` })).toEqual(['blocked', 'active', 'ready'])
  })

  it('takes a time, or how long ago', async () => {
    const { w, clock, ready } = await everyState()
    clock.advance(5 * HOUR)
    await w.update(ready, { priority: 1 })

    expect((await titles(w))[0]).toBe('ready')
    expect(await titles(w, { updated_since: '2h' })).toEqual(['ready'])
    expect(await titles(w, { updated_since: '2026-01-01T05:00Z' })).toEqual(['ready'])
    expect(await titles(w, { updated_before: '2h', priority: '1,4' })).toEqual(['blocked'])
  })

  it('counts a lapsed claim as nobody’s', async () => {
    const { w, clock, ready } = await everyState()
    await (await w.agent('bot')).update(ready, { assignee: 'me' })
    expect(await titles(w, { assignee: 'bot' })).toEqual(['ready'])

    clock.advance(3 * HOUR)
    expect(await titles(w, { assignee: 'bot' })).toEqual([])
    expect(await titles(w, { state: 'ready', assignee: 'none' })).toEqual(['ready'])
  })

  it('gives in pages what it gives at once, with any filter, order and budget', async () => {
    const clock = fakeClock()
    const w = await treeWorkspace({ clock })
    const guest = await w.person('guest', { access: 'no_access' })
    const groups = [await w.add('Shared'), await w.add('Hidden')]
    await w.share(groups[0], 'guest', 'read')
    for (let at = 0; at < 60; at++) {
      clock.advance(at % 3 === 0 ? 1000 : 0)
      const fields = { priority: (at * 7) % 5, tags: at % 4 ? '' : 'ui', progress: +(at % 9 === 0) }
      const id = await w.add(`Task ${at}`, groups[at % 2], fields)
      if (at % 7 === 1) await w.update(id, { assignee: 'me' })
    }

    for (const [caller, filter, count] of [
      [w, { state: 'all' }, 63],
      [w, { tags: 'ui' }, 13],
      [w, { state: 'active' }, 8],
      [w, { under: groups[1], priority: '0,3' }, 10],
      [guest, {}, 27],
    ]) {
      for (const order of ['updated', 'priority']) {
        const whole = await titles(caller, { ...filter, order, limit: 200 })
        const paged = []
        for (let args = { ...filter, order, limit: 4 }; args;) {
          const page = await caller.call('creative_list', { ...args, max_chars: 1000 })
          expect(JSON.stringify(page).length).toBeLessThanOrEqual(1000)
          paged.push(...page.creatives.map(({ title }) => title))
          args = page.next?.[0].arguments
        }
        expect(whole).toHaveLength(count)
        expect(paged).toEqual(whole)
      }
    }
  })

  it('does not tell a guest whether a name exists', async () => {
    const { w } = await everyState()
    const guest = await w.person('guest', { access: 'no_access' })
    for (const assignee of ['ana', 'nobody']) expect(await titles(guest, { assignee })).toEqual([])
  })

  it('refuses what it cannot mean', async () => {
    const w = await treeWorkspace()
    await w.importText(lines(3, () => '- [ ] Task'))
    const { next_cursor: cursor } = await w.call('creative_list', { limit: 1 })
    const refused = (code, args) => w.refuses(code, () => w.call('creative_list', args))

    expect((await refused('invalid', { state: 'closed' })).message).toContain('done')
    await refused('invalid', { priority: 5 })
    await refused('invalid', { updated_since: 'yesterday' })
    await refused('invalid', { updated_since: '1d', updated_before: '2d' })
    await refused('invalid', { cursor, order: 'priority' })
    await refused('not_found', { assignee: 'nobody' })
    await refused('too_large', { max_chars: 160 })
  })
})
