import { describe, expect, it } from 'vitest'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { fakeClock } from '../support/workspace.js'

async function found(w, query: string, more = {}) {
  const ids = []
  for (let cursor, isFirst = true; cursor || isFirst; isFirst = false) {
    const page = await w.call('search', { query, cursor, ...more })
    ids.push(...page.results.map(({ id }) => id))
    cursor = page.next_cursor
  }
  return ids
}

describe('search', () => {
  it('finds #id first, and then what mentions it, on pages of any size', async () => {
    const w = await treeWorkspace()
    const id = await w.add('The task')
    await w.update(id, { description: `The task, known as #${id}` })
    const mentions = [await w.add(`After #${id}`), await w.add(`See #${id}`)].reverse()

    for (const limit of [1, 2, 20])
      expect(await found(w, `#${id}`, { limit })).toEqual([id, ...mentions])
    expect(await found(w, `#${id}`, { under: mentions[0] })).toEqual([mentions[0]])
    expect(await found(w, '#999')).toEqual([])
  })

  it('finds tags, with words and beside text that holds the query as it stands', async () => {
    const w = await treeWorkspace()
    const button = await w.add('Button', undefined, { tags: 'UI,needs review' })
    const quoting = await w.add('Explain tag:ui')
    const menu = await w.add('Menu', undefined, { tags: 'ui' })
    await w.add('Menu of the API', undefined, { tags: 'uid' })

    for (const limit of [1, 20])
      expect(await found(w, 'tag:ui', { limit })).toEqual([menu, quoting, button])
    expect(await found(w, '#ui')).toEqual([menu, button])
    expect(await found(w, 'MENU tag:ui')).toEqual([menu])
    expect(await found(w, 'tag:ui tag:"needs review"')).toEqual([button])
  })

  it('finds no id or tag that the caller may not read', async () => {
    const w = await treeWorkspace()
    const guest = await w.person('guest', { access: 'no_access' })
    const id = await w.add('Secret', undefined, { tags: 'ui' })
    expect([await found(guest, `#${id}`), await found(guest, 'tag:ui')]).toEqual([[], []])
  })
})

describe('an id written as #150', () => {
  it('is taken alone, in a list and in a batch', async () => {
    const w = await treeWorkspace()
    const [a, b] = [await w.add('A'), await w.add('B')]
    const id = await w.add('C', undefined, { blocked_by: `#${a}, #${b}` })
    await w.batch({ action: 'update', id: `#${b}`, parent_id: `#${a}` })

    expect(await w.shape()).toBe('A(B) C')
    expect((await w.get(`#${id}`)).blocked_by).toEqual([a, b])
    await w.refuses('invalid', () => w.get('#one'))
  })
})

describe('retrieval with anywhere', () => {
  async function tree() {
    const clock = fakeClock()
    const w = await treeWorkspace({ clock })
    const top = await w.add('Top')
    const group = await w.add('Group', top)
    await w.add('Done', group, { progress: 1 })
    const open = await w.add('Open', group)
    await w.add('Note', group, { note: true })
    await w.add('Other', undefined, { progress: 1 })
    return { w, clock, top, open }
  }

  it('filters at every depth, where the default looks at the top entries', async () => {
    const { w, top } = await tree()
    expect(await w.shape({ progress_min: 1 })).toBe('Other')
    expect(await w.shape({ progress_min: 1, anywhere: true })).toBe('Done Other')
    expect(await w.shape({ progress_min: 1, anywhere: true, id: top })).toBe('Done')
    expect(await w.shape({ progress_max: 0, anywhere: true })).toBe('Open')
  })

  it('finds a change that reached no ancestor', async () => {
    const { w, clock, open } = await tree()
    clock.advance(60_000)
    await w.update(open, { priority: 0 })
    const updated_since = '2026-01-01T00:01:00Z'
    expect(await w.shape({ updated_since })).toBe('')
    expect(await w.shape({ updated_since, anywhere: true })).toBe('Open')
  })

  it.each([30, 2100])('pages through %i matches, each once', async (count) => {
    const w = await treeWorkspace()
    await w.importText(`# Plan\n- [ ] Open\n${lines(count, (at) => `- [x] Task ${at}`)}`)
    const max_chars = count * 60
    const ids = []
    let page = await w.json({ progress_min: 1, anywhere: true, max_chars })
    for (; ; page = await w.json({ cursor: page.next_cursor, max_chars })) {
      ids.push(...page.creatives.map(({ id }) => id))
      if (!page.next_cursor) break
    }
    expect([ids.length, new Set(ids).size]).toEqual([count, count])
  })

  it('needs a filter', async () => {
    const { w } = await tree()
    const { message } = await w.refuses('invalid', () => w.json({ anywhere: true }))
    expect(message).toContain('updated_since')
  })
})
