import { describe, expect, test } from 'vitest'
import { splitMarkers, withMarkers } from '../../src/domain/topics/image-markers.js'
import { allPages, picture, sorted } from '../support/browsing.js'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { meter } from '../support/meter.js'
import { SECRET, scriptWorkspace, shop } from '../support/scripts.js'
import { DRAFT } from '../support/skill-drafts.js'
import { HOUR, remove, workTeam } from '../support/work-team.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

const LANES = ['ready', 'active', 'blocked', 'done']

const titlesOf = (rows) => rows.map(({ title }) => title).join(' ')

async function board(who, args = {}) {
  const lanes = {}
  for (const state of LANES) {
    const rows = await allPages(who, 'creative_lane', { state, limit: 1, ...args })
    lanes[state] = sorted(rows.map(({ title }) => title)).join(' ')
  }
  return lanes
}

describe('the tree, as the console reads it', () => {
  test('children come once each and in order, and the top level ends with what was shared', async () => {
    const w = await treeWorkspace()
    const guest = await w.person('guest', { access: 'no_access' })
    const [top, hidden] = [await w.add('Top'), await w.add('Hidden')]
    await w.add('b', top, { progress: 1 })
    const first = await w.add('c', top)
    await w.update(await w.add('d', top), { archived: true })
    await w.link(await w.add('e', hidden), top)
    await w.add('a', top, { before_id: first - 1 })
    for (const id of [top, await w.add('X', hidden), await w.add('Y', hidden), await w.add('End')])
      await w.share(id, 'guest', 'read')

    for (const limit of [1, 2, 50]) {
      const list = async (who, args) =>
        titlesOf(await allPages(who, 'creative_children', { limit, ...args }))
      expect(await list(w, { id: top })).toBe('a b c e')
      expect(await list(w, { id: top, include_archived: true, include_done: false })).toBe(
        'a c d e',
      )
      expect(await list(guest, { id: top })).toBe('a b c')
      expect(await list(guest, {})).toBe('Top End X Y')
    }
    await w.refuses('invalid', () => w.call('creative_children', { cursor: '0.1' }))
  })

  test('each task in use is in one lane, and a lapsed claim is ready again', async () => {
    const { w, clock, ada } = await workTeam()
    const top = await w.add('Top')
    const free = await w.add('free', top)
    await ada.update(await w.add('claimed', top), { assignee: 'me' })
    await w.update(await w.add('given', top), { assignee: 'bo' })
    await w.update(await w.add('held', top), { hold: 'later' })
    await w.add('below', await w.add('Group', top, { blocked_by: [free] }))
    await w.add('done', top, { progress: 1 })
    await w.add('note', top, { note: true })
    await w.link(free, top)
    await remove(w, await w.add('trashed', top, { progress: 1 }))
    const shelf = await w.add('Shelf', top)
    for (const progress of [0, 1]) await w.add('shelved', shelf, { progress })
    await w.update(shelf, { archived: true })

    const lanes = { ready: 'free', active: 'claimed given', blocked: 'below held', done: 'done' }
    expect(await board(w)).toEqual(lanes)
    await w.add('outside')
    expect(await board(w, { under: top })).toEqual(lanes)
    clock.advance(1000 * HOUR)
    expect(await board(w, { under: top })).toEqual({
      ...lanes,
      ready: 'claimed free',
      active: 'given',
    })
    const { creatives } = await w.call('creative_children', { id: top })
    expect(creatives.map(({ state }) => state).join(' ')).toBe(
      'ready ready active held blocked done note ready',
    )
    expect(creatives.at(-1)).toMatchObject({ title: 'free', origin_id: free })
  })

  test('a detail names the neighbours that are shown, however many are put away between', async () => {
    const w = await treeWorkspace()
    const top = await w.add('Top')
    const first = await w.add('First\n\nAll of it', top)
    for (let at = 0; at < 25; at++) await w.update(await w.add('old', top), { archived: true })
    const origin = await w.add('Origin')
    await w.link(origin, top)
    await w.update(origin, { archived: true })
    const last = await w.add('Last', top, { blocked_by: [first] })

    expect(await w.call('creative_detail', { id: first })).toMatchObject({
      description: 'First\n\nAll of it',
      ancestors: [{ id: top, title: 'Top' }],
      previous_id: null,
      next_id: last,
      blocks: [{ id: last, state: 'blocked' }],
      shares: [],
    })
    expect(await w.call('creative_detail', { id: last })).toMatchObject({
      previous_id: first,
      next_id: null,
      blockers: [{ id: first }],
    })
  })

  test('nothing hidden shows in any field, nor where it lies', async () => {
    const w = await treeWorkspace()
    const guest = await w.person('guest', { access: 'read' })
    const top = await w.add('Top')
    const seen = await w.add('Seen', top)
    const hidden = await w.add('SECRET', top, { tags: 'SECRET' })
    const inner = await w.add('SECRET inner', hidden, { blocked_by: [seen] })
    const island = await w.add('Island', hidden)
    const waiter = await w.add('Waiter', undefined, { blocked_by: [inner] })
    await w.add('SECRET done', hidden, { progress: 1 })
    await w.update(await w.add('SECRET taken', hidden), { assignee: 'me' })
    await w.link(inner, top)
    await w.call('message_post', { topic_id: hidden, content: 'SECRET' })
    await w.share(hidden, 'guest', 'no_access')
    await w.share(island, 'guest', 'read')

    const detail = (id) => guest.call('creative_detail', { id })
    expect(await detail(top)).toMatchObject({ children_count: 1, access: 'read' })
    expect(await detail(top)).not.toHaveProperty('shares')
    expect(await detail(seen)).toMatchObject({ next_id: null, blocks: [] })
    expect(await detail(island)).toMatchObject({ parent_id: null, ancestors: [], next_id: null })
    expect(await detail(waiter)).toMatchObject({ blockers: [] })
    expect(await detail(waiter)).not.toHaveProperty('blocked_by')
    expect(await board(guest)).toEqual({
      ready: 'Island Seen',
      active: '',
      blocked: 'Waiter',
      done: '',
    })
    expect([await picture(guest), await picture(guest, top)]).toEqual([[], []])
    expect(titlesOf(await allPages(guest, 'creative_children', { id: top }))).toBe('Seen')
    expect((await guest.call('topic_recent')).topics.map(({ id }) => id)).not.toContain(hidden)
    await w.refuses('not_found', () => detail(hidden))
    await w.refuses('not_found', () => guest.call('creative_children', { id: hidden }))
    await w.refuses('not_found', () => picture(guest, hidden))
    await w.refuses('not_found', () => board(guest, { under: hidden }))
  })

  test('recent topics come newest first, with what is unread', async () => {
    const { w, clock, ada } = await workTeam()
    const ids = [await w.add('Old'), await w.add('New'), await w.add('Gone')]
    await w.add('Silent')
    for (const topic_id of [ids[1], ...ids]) {
      clock.advance(1000)
      await ada.call('topic_message_create', { topic_id, content: 'Hello' })
    }
    await w.update(ids[2], { archived: true })
    expect(await w.call('topic_recent')).toMatchObject({
      topics: [
        { creative: 'New', unread_count: 2, main: true },
        { creative: 'Old', unread_count: 1 },
      ],
      truncated: false,
    })
    expect(await w.call('topic_recent', { limit: 1 })).toMatchObject({ truncated: true })
  })

  test('no more rows are read from a larger tree', async () => {
    async function costs(groups) {
      const w = await treeWorkspace()
      const member = await w.person('member')
      const group = () => '- group\n  - [ ] task\n  - [x] task'
      const [{ id, children }] = (await w.importText(`# Plan\n${lines(groups, group)}`)).tree
      await w.update(children[1].id, { blocked_by: [children[0].id] })
      const used = meter(w.store)
      const rows = []
      for (const [name, args] of [
        ['creative_children', { id, limit: 5 }],
        ['creative_detail', { id: children[1].id }],
        ['creative_blockings', {}],
        ['creative_blockings', { under: id }],
        ['topic_recent', {}],
        ...LANES.map((state) => ['creative_lane', { state, limit: 5 }]),
      ]) {
        used.rows = 0
        await member.call(name, args)
        rows.push([name, args.state, used.rows])
      }
      return rows
    }
    expect(await costs(150)).toEqual(await costs(15))
  })
})

describe('what waits for a person', () => {
  test("a script's question is listed for those who may answer it, until it is answered", async () => {
    const { owner, bot, run } = await scriptWorkspace()
    await owner.call('actor_add', { name: 'ana', kind: 'person' })
    await owner.call('actor_add', { name: 'reader', kind: 'person', access: 'read' })
    const { id } = await owner.call('creative_create_service', { description: 'Place' })
    await run(`return ctx.ask('Ship it?', { topic_id: ${id} })`)
    const asked = async (name, args?) =>
      (await owner.as(name).call('run_questions', args)).questions

    expect(await asked('ana')).toEqual([
      { run: 1, script: 'job', topic_id: id, question: 'Ship it?', question_number: 1 },
    ])
    expect([await asked('reader'), await asked('ana', { after_id: 1 })]).toEqual([[], []])
    expect((await refusalOf(bot.call('run_questions'))).code).toBe('forbidden')
    await owner.call('continue', { run: 1, answer: 'yes' })
    expect(await asked('ana')).toEqual([])
  })

  test('a connection that changed since it was listed takes no credential and is not enabled', async () => {
    const { owner, bot } = await scriptWorkspace()
    await owner.call('actor_add', { name: 'ana', kind: 'person' })
    const listed = async () => (await owner.call('connection_list')).connections
    for (const url of ['https://one.example', 'https://two.example'])
      await bot.call('apply', { files: [shop({ url })] })
    const enter = (if_version) =>
      owner.call('credential_set', { connection: 'shop', value: SECRET, if_version })

    expect((await refusalOf(enter(1))).code).toBe('conflict')
    const enabling = owner.call('connection_enable', { name: 'shop', if_version: 1 })
    expect((await refusalOf(enabling)).code).toBe('conflict')
    expect(await listed()).toMatchObject([
      { name: 'shop', version: 2, author: 'bot', credential: 'missing', enabled: false },
    ])
    await enter(2)
    expect(await listed()).toMatchObject([{ credential: 'set', enabled: true }])
    expect(JSON.stringify(await listed())).not.toContain('sk-hedge')
    expect((await refusalOf(owner.as('ana').call('connection_list'))).code).toBe('forbidden')
  })

  test('pending skills leave out the active ones, and each names its near-duplicates', async () => {
    const owner = await testWorkspace({ skills: {} })
    for (const name of ['deploy', 'ship']) await owner.call('SkillDraft', { ...DRAFT, name })
    for (const step of ['evaluate', 'stage', 'activate'])
      await owner.call(`skill_${step}`, { name: 'deploy' })
    const pending = async (name?) =>
      (await owner.call('skill_versions', { pending: true, name })).versions

    expect(await pending()).toMatchObject([{ name: 'ship', state: 'draft' }])
    expect(await pending('deploy')).toEqual([])
    expect((await owner.call('skill_version', { name: 'ship' })).likely_duplicates).toEqual([
      'deploy',
    ])
    expect((await owner.call('skill_version', { name: 'deploy' })).likely_duplicates).toEqual([])
  })
})

test("a message's images are told from its text, and a marker's look-alike stays text", () => {
  const images = ['a "b"\n].png', 'é\\.svg'].map((filename, at) => ({ filename, token: `t-${at}` }))
  const attached = images.map((image) => ({ ...image, content_type: 'image/svg+xml', size: 9 }))
  const lookalike = '[image "\\q", image/png, 1 bytes: pleach://assets/x ]'
  for (const text of ['', 'Two\nlines\n', lookalike])
    expect(splitMarkers(withMarkers(text, attached))).toEqual({ text, images })
})
