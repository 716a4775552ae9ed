import { describe, expect, it } from 'vitest'
import { allNodes, lines, treeWorkspace } from '../support/creative-calls.js'
import { fakeClock, refusalOf } from '../support/workspace.js'

const LEGEND = '<!-- format: [id] description (progress%) -->'

async function planned() {
  const clock = fakeClock()
  const w = await treeWorkspace({ clock })
  const top = await w.add('Plan\n\nWhy we plan')
  const a = await w.add('A\nsecret sauce', top, { progress: 1, tags: 'Bug' })
  const b = await w.add('B', top, { tags: 'ui' })
  const c = await w.add('C', b)
  await w.add('D', c)
  const other = await w.add('Other')
  const say = (topic_id, content, more = {}) =>
    w.call('topic_message_create', { topic_id, content, ...more })
  return { w, clock, say, top, a, b, c, other }
}

describe('retrieval', () => {
  it('outlines three levels of the roots, a title to a line', async () => {
    const { w, top, a, b, c, other } = await planned()
    expect((await w.outline()).split('\n')).toEqual([
      LEGEND,
      `- [${top}] Plan (50%)`,
      `  - [${a}] A (100%) #Bug`,
      `  - [${b}] B (0%) #ui`,
      `    - [${c}] C (0%)`,
      `- [${other}] Other (0%)`,
    ])
  })

  it('shows the body of the Creative asked for, and of no other', async () => {
    const { w, top } = await planned()
    expect(await w.outline({ id: top, level: 1 })).toBe(
      `${LEGEND}\n- [${top}] Plan (50%)\n  > Why we plan`,
    )
    expect(await w.outline({ id: top })).not.toContain('sauce')
  })

  it('gives every field in JSON, and counts children below the last level', async () => {
    const { w, top, b } = await planned()
    const time = expect.stringMatching(/^2026-01-01T00:00:00(\.000)?Z$/)
    expect(await w.json({ id: b, level: 1 })).toEqual({
      creatives: [
        {
          id: b,
          priority: 2,
          description: 'B',
          progress: 0,
          parent_id: top,
          tags: ['ui'],
          note: false,
          archived: false,
          linked: false,
          origin_id: null,
          has_children: true,
          children_count: 1,
          version: 1,
          created_at: time,
          updated_at: time,
          children: [],
        },
      ],
      truncated: false,
      max_chars: 40_000,
    })
  })

  it.each([
    [{ level: 1 }, 'Plan Other'],
    [{ level: 2 }, 'Plan(A B) Other'],
    [{ level: 5000 }, 'Plan(A B(C(D))) Other'],
    [{ query: 'SAUCE secret' }, 'A'],
    [{ query: 'sauce missing' }, ''],
    [{ query: '%' }, ''],
    [{ tags: 'bug, ui' }, 'A B(C(D))'],
    [{ tags: 'bug, ui', progress_max: 0 }, 'B(C(D))'],
    [{ tags: 'ui', query: 'sauce' }, ''],
    [{ progress_min: 0.5, progress_max: 0.5 }, 'Plan(A B(C(D)))'],
    [{ progress_min: 0.51 }, ''],
    [{ progress_max: 0.49 }, 'Other'],
  ])('answers %j with "%s"', async (args, shape) => {
    const { w } = await planned()
    expect(await w.shape(args)).toBe(shape)
  })

  it('finds words in messages, and looks only under id when given one', async () => {
    const { w, say, top, a, other } = await planned()
    await say(other, 'more sauce please')
    expect(await w.shape({ query: 'sauce' })).toBe('A Other')
    expect(await w.shape({ query: 'sauce', id: top })).toBe('A')
    expect(await w.shape({ tags: 'bug,ui', id: a })).toBe('A')
  })

  it('takes updated_since as inclusive, in any zone', async () => {
    const { w, clock, other } = await planned()
    clock.advance(3_600_000)
    await w.update(other, { description: 'Fresh' })
    expect(await w.shape({ updated_since: '2026-01-01T03:00:00+02:00' })).toBe('Fresh')
    expect(await w.shape({ updated_since: '2026-01-01T01:00:01Z' })).toBe('')
  })

  it.each([
    ['20260101T010000Z', 'Fresh'],
    ['20260101T0300+0200', 'Fresh'],
    ['20260101T010000.001Z', ''],
    ['20260102', ''],
  ])('takes updated_since in the basic form %s', async (updated_since, shape) => {
    const { w, clock, other } = await planned()
    clock.advance(3_600_000)
    await w.update(other, { description: 'Fresh' })
    expect(await w.shape({ updated_since })).toBe(shape)
  })

  it('adds the three newest messages when asked', async () => {
    const { w, say, other: id } = await planned()
    for (const word of ['one', 'two', 'three', 'four\nlines']) await say(id, word)
    expect(await w.get(id)).not.toHaveProperty('recent_comments')
    const { recent_comments } = await w.get(id, { include_comments: true })
    expect(recent_comments.map(({ content }) => content)).toEqual(['four\nlines', 'three', 'two'])
    expect((await w.outline({ id, include_comments: true })).split('\n')).toHaveLength(5)
  })

  it.each([
    { level: 0 },
    { format: 'xml' },
    { progress_min: 2 },
    { progress_min: 1, progress_max: 0 },
    { updated_since: '2026-02-30' },
    { updated_since: '20260230T000000Z' },
    { updated_since: 'yesterday' },
    { query: ' ' },
    { cursor: 'abc' },
  ])('refuses %j', async (args) => {
    const w = await treeWorkspace()
    expect((await refusalOf(w.outline(args))).code).toBe('invalid')
  })
})

describe('what is hidden', () => {
  it('is in no list, search or count, but stays in the progress', async () => {
    const { w, say, top, a } = await planned()
    const guest = await w.person('guest')
    await say(a, 'hush')
    await w.share(a, 'everyone', 'no_access')
    expect(await guest.get(top, { level: 1 })).toMatchObject({ children_count: 1, progress: 0.5 })
    expect(await guest.shape()).toBe('Plan(B(C(D))) Other')
    for (const args of [{ query: 'sauce' }, { query: 'hush' }, { tags: 'bug' }])
      expect(await guest.shape(args)).toBe('')

    const [hidden, unknown] = [await refusalOf(guest.get(a)), await refusalOf(guest.get(999))]
    expect(hidden.toJSON()).toEqual({
      ...unknown.toJSON(),
      error: unknown.error.replace('999', `${a}`),
      details: { creative_id: a },
    })
  })

  it('is not named as the parent of a shared branch', async () => {
    const { w, b } = await planned()
    const guest = await w.person('guest', { access: 'no_access' })
    await w.share(b, 'guest', 'read')
    expect((await guest.json()).creatives).toMatchObject([{ id: b, parent_id: null }])
  })

  it('includes what is archived, unless that is asked for', async () => {
    const { w, top, b } = await planned()
    await w.update(b, { archived: true })
    expect(await w.shape()).toBe('Plan(A) Other')
    expect(await w.shape({ tags: 'ui' })).toBe('')
    expect((await w.get(top)).children_count).toBe(1)
    expect(await w.get(top, { include_archived: true })).toMatchObject({
      children_count: 2,
      children: [{ archived: false }, { archived: true }],
    })
  })
})

describe('a budget', () => {
  const LONG = `Long\n${lines(120, (at) => `"${at}" 🌱🌱 <&> \\`)}`

  async function large() {
    const w = await treeWorkspace()
    const group = (at) =>
      `- g${at} item\n${lines(at === 2 ? 45 : 3, (n) => `  - c${n} item\n    - leaf item`)}`
    const { tree } = await w.importText(lines(6, group))
    const long = await w.add(LONG, tree[1].id)
    await w.link(tree[1].id, tree[4].id)
    return { w, long }
  }

  async function jsonPages(w, args) {
    const nodes: { id: number; description: string }[] = []
    let cursor
    do {
      const page = await w.json({ ...args, cursor })
      expect(JSON.stringify(page).length).toBeLessThanOrEqual(args.max_chars)
      expect(page.truncated).toBe('next_cursor' in page)
      for (const { id, description, description_offset } of allNodes(page.creatives)) {
        expect(description.isWellFormed()).toBe(true)
        if (!description_offset) nodes.push({ id, description: '' })
        expect(nodes.at(-1)!.description).toHaveLength(description_offset ?? 0)
        nodes.at(-1)!.description += description
      }
      cursor = page.next_cursor
    } while (cursor)
    return nodes
  }

  async function outlinePages(w, first) {
    const pages: string[] = []
    for (let args = first; args;) {
      const page = await w.outline(args)
      expect(page.length).toBeLessThanOrEqual(first.max_chars)
      const [text, more] = page.split('\n\nMore: creative_retrieval_service ')
      pages.push(text.slice(LEGEND.length + 1))
      args = more && JSON.parse(more)
    }
    return pages
  }

  it.each([
    [700, {}],
    [3000, {}],
    [900, { html: true }],
    [2500, { query: 'item', level: 2 }],
  ])('of %i reaches every Creative and all text in JSON, with %j', async (max_chars, args) => {
    const { w } = await large()
    const whole = await jsonPages(w, { ...args, max_chars: 200_000 })
    expect(whole).toContainEqual({ id: expect.any(Number), description: LONG })
    expect(await jsonPages(w, { ...args, max_chars })).toEqual(whole)
  })

  it.each([330, 1000])('of %i reaches every line of the outline', async (max_chars) => {
    const { w } = await large()
    const pages = await outlinePages(w, { max_chars })
    expect(pages.length).toBeGreaterThan(3)
    expect([LEGEND, ...pages].join('\n')).toBe(await w.outline())
  })

  it('spreads a long body over pages of the outline', async () => {
    const { w, long } = await large()
    const pages = await outlinePages(w, { id: long, max_chars: 500 })
    const parts = pages.map((page) => page.replace(/^.*\n/, '').replace(/^ {2}> ?/gm, ''))
    expect(parts.join('')).toBe(LONG.slice('Long\n'.length))
  })

  it('that is too small names one that works', async () => {
    const { w, long } = await large()
    const refusal = await refusalOf(w.json({ id: long, max_chars: 1 }))
    expect(refusal.code).toBe('too_large')
    expect(JSON.stringify(refusal).length).toBeLessThanOrEqual(160)
    expect(await jsonPages(w, { id: long, max_chars: refusal.min_chars })).toEqual([
      { id: long, description: LONG },
    ])
  })

  it('starts a text again that was edited between pages', async () => {
    const { w, long } = await large()
    const { next_cursor: cursor } = await w.json({ id: long, max_chars: 700 })
    await w.update(long, { description: 'Short' })
    expect((await w.json({ cursor })).creatives).toMatchObject([{ description: 'Short' }])
  })

  it('goes on when the Creative at which a page stopped is deleted', async () => {
    const w = await treeWorkspace()
    await w.importText(lines(4, (at) => `- n${at}`))
    const first = await w.json({ max_chars: 500 })
    await w.batch({ action: 'delete', id: first.creatives.at(-1).id })
    expect(await w.shape({ cursor: first.next_cursor })).toBe('n1 n2 n3')
  })

  it("refuses a cursor that is damaged or another selection's", async () => {
    const { w, long } = await large()
    const { next_cursor: cursor } = await w.json({ max_chars: 700 })
    expect((await refusalOf(w.json({ cursor: cursor.slice(1) }))).error).toContain('damaged')
    expect((await refusalOf(w.json({ cursor, id: long }))).error).toContain('another id')
  })
})
