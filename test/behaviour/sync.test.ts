import { describe, expect, it } from 'vitest'
import { ties } from '../../src/domain/sync/ties/tables.js'
import { PLAN, syncTeam } from '../support/sync-team.js'

const FLAT = '- [ ] Buy the paint\n- [ ] Sand the door\n- [ ] Hang the door\n'

const inOrder = (rows) =>
  rows
    .sort((a, b) => a.parent_id - b.parent_id || a.position - b.position)
    .map(({ position: _, ...row }) => row)

describe('a first sync', () => {
  it.each([
    ['one heading', PLAN, {}],
    ['a flat list', FLAT, {}],
    ['a plan in order', PLAN, { in_order: true }],
    ['stated blockers', '# Shed\n\n- [ ] T1 Dig\n- [ ] T2 Pour (depends on T1)\n', {}],
    [
      'links',
      '- Both\n  - Shown <!-- pleach {"link":1} -->\n- Group <!-- pleach {"id":1} -->\n  - [x] Cut\n  - [ ] Glue\n',
      {},
    ],
  ])('makes the tree that an import makes of %s', async (_, markdown, reading) => {
    const [synced, imported] = [await syncTeam(), await syncTeam()]
    const answer = await synced.sync({ markdown, ...reading })
    await imported.call('creative_import_service', { markdown, parent_id: 0, ...reading })

    expect(answer).toMatchObject({ state: 'imported', conflicts: [], held: [] })
    expect(answer.markdown).toBeUndefined()
    expect(inOrder(await synced.rows())).toEqual(inOrder(await imported.rows()))
    await synced.expectSettled()
  })

  it('writes a subtree out, and writes it again if the text was never saved', async () => {
    const t = await syncTeam()
    const id = await t.create('Trip')
    await t.create('Book the train', { parent_id: id })

    const first = await t.call('creative_sync', { file: 'tasks.md', id })
    expect(first).toMatchObject({ state: 'written', id })
    expect(first.markdown).toMatch(/Trip[^]*- \[ \] Book the train/)
    expect((await t.sync({ id })).markdown).toBe(first.markdown)
    await t.expectSettled()
  })

  it.each([
    ['one heading', PLAN],
    ['several top-level items', FLAT],
  ])('adopts an earlier import of %s, and joins the ticks', async (_, markdown) => {
    const t = await syncTeam()
    await t.create('Unrelated')
    await t.call('creative_import_service', { markdown, parent_id: 0 })
    await t.update('Sand the door', { progress: 1 })
    const count = (await t.rows()).length

    const answer = await t.sync({ markdown: markdown.replace('[ ] Buy', '[x] Buy') })
    expect(answer).toMatchObject({ state: 'adopted', conflicts: [] })
    expect(t.text).toContain('[x] Sand the door')
    expect(t.text).not.toContain('Unrelated')
    expect(await t.row('Buy the paint')).toMatchObject({ progress: 1 })
    expect(await t.rows()).toHaveLength(count)
    await t.expectSettled()
  })

  it.each([
    ['one heading', PLAN],
    ['several top-level items', FLAT],
  ])('asks which of two imports of %s to adopt', async (_, markdown) => {
    const t = await syncTeam()
    const { tree } = await t.call('creative_import_service', { markdown, parent_id: 0 })
    await t.call('creative_import_service', { markdown, parent_id: 0 })
    const count = (await t.rows()).length

    await t.expectRefused(() => t.sync({ markdown }), 'conflict', `--id ${tree[0].id}`)
    expect(await t.sync({ markdown, id: tree[0].id })).toMatchObject({
      state: 'adopted',
      in_step: true,
    })
    await t.edit('[ ] Hang', '[x] Hang')
    expect((await t.rows()).filter(({ title }) => title === 'Hang the door')).toMatchObject([
      { progress: 1 },
      { progress: 0 },
    ])
    expect(await t.rows()).toHaveLength(count)
  })

  it('makes a second tree only under another parent, and says so', async () => {
    const t = await syncTeam()
    const [first, second] = [await t.create('First'), await t.create('Second')]
    await t.call('creative_import_service', { markdown: PLAN, parent_id: first })

    const dry = await t.sync({ markdown: PLAN, parent_id: first, dry_run: true })
    expect(dry.state).toBe('adopted')
    expect(await t.sync({ markdown: PLAN, parent_id: second })).toMatchObject({
      state: 'imported',
      warnings: [expect.stringContaining('has tasks of this plan already')],
    })
  })

  it('takes a file with the plan of another tie for that file, renamed', async () => {
    const t = await syncTeam(PLAN)
    await t.expectRefused(() => t.sync({ file: 'plan.md' }), 'conflict', 'renamed_from')

    const moved = await t.sync({ file: 'plan.md', renamed_from: 'tasks.md' })
    expect(moved).toMatchObject({ state: 'synced', in_step: true })
    expect((await t.call('sync_list', {})).ties).toMatchObject([{ file: 'plan.md' }])

    await t.call('sync_untie', { file: 'plan.md' })
    expect(await t.sync({ file: 'plan.md' })).toMatchObject({ state: 'adopted', in_step: true })
  })

  it('refuses what it cannot tie, and changes nothing', async () => {
    const t = await syncTeam(PLAN)
    const other = await t.create('Other')
    const { inbox_id } = (await t.tables()).actors[0]
    const inner = await t.idOf('Prepare')
    const fresh = (more) => () => t.call('creative_sync', { file: 'new.md', ...more })

    await t.expectRefused(fresh({ markdown: ' \n' }), 'invalid', 'nothing to import')
    await t.expectRefused(fresh({ id: other, parent_id: 0 }), 'invalid', 'not both')
    await t.expectRefused(fresh({ id: inbox_id }), 'conflict', 'inbox')
    await t.expectRefused(fresh({ id: inner }), 'conflict', 'one file only')
    for (const file of ['./', '/home/shop/tasks.md', 'C:\\shop\\tasks.md', 'a/../../tasks.md'])
      await t.expectRefused(fresh({ file, id: other }), 'invalid', 'a path')
    await t.expectRefused(fresh({ id: other, same: '3' }), 'invalid', 'LINE=ID')
    await t.expectRefused(() => t.sync({ id: other }), 'conflict', 'is tied to Creative')
    await t.expectRefused(fresh({ file: 'tasks.md', prune: true }), 'invalid', 'every task')
    expect((await t.call('sync_list', {})).ties).toHaveLength(1)
  })
})

describe('a later sync', () => {
  it('makes all edits of an item as one version, and keeps its topic and claim', async () => {
    const t = await syncTeam(PLAN)
    const id = await t.idOf('Sand the door')
    await t.as('ana').call('creative_update_service', { id, assignee: 'me' })
    const { version } = await t.call('creative_detail', { id })

    await t.sync({
      markdown: `${PLAN.replace('- [ ] Sand the door\n', '')}- [ ] Sand the door well <!-- pleach {"priority":0,"tags":["wood"]} -->\n`,
    })
    expect(await t.call('creative_detail', { id })).toMatchObject({
      title: 'Sand the door well',
      parent_id: await t.idOf('Finish'),
      assignee: 'ana',
      priority: 0,
      tags: ['wood'],
      version: version + 1,
    })
    expect(await t.call('creative_version', { id, version })).toMatchObject({
      description: 'Sand the door',
    })
    await t.expectSettled()
  })

  it('does not finish a group whose last task is ticked while another is added', async () => {
    const t = await syncTeam(PLAN)
    await t.update('Buy the paint', { blocked_by: await t.idOf('Finish') })
    await t.sync()
    const before = await t.row('Buy the paint')
    await t.edit('- [ ] Hang the door\n', '- [x] Hang the door\n- [ ] Oil the hinges\n')

    expect(await t.row('Finish')).toMatchObject({ progress: 0.5 })
    expect(await t.row('Buy the paint')).toEqual(before)
    await t.expectSettled()
  })

  it('tells the holder of a task that the file completes or prunes', async () => {
    const t = await syncTeam(PLAN)
    for (const title of ['Buy the paint', 'Sand the door'])
      await t.update(title, { assignee: 'ana' })

    const markdown = PLAN.replace('[ ] Buy', '[x] Buy').replace('- [ ] Sand the door\n', '')
    expect((await t.sync({ markdown, prune: true })).warnings).toEqual([
      expect.stringContaining('ana had Creative'),
    ])
    const notices = JSON.stringify((await t.tables()).messages)
    expect(notices).toMatch(/completed Creative \d+, which you had/)
    expect(notices).toMatch(/archived Creative \d+, which you had/)
    await t.expectSettled()
  })

  it('starts the Drop Trigger above a new line', async () => {
    const t = await syncTeam(PLAN)
    await t.call('trigger_set', {
      creative_id: await t.idOf('Finish'),
      agent: 'bot',
      prompt: 'Do it',
    })
    await t.sync({ markdown: `${PLAN}- [ ] Oil the hinges\n` })
    expect(JSON.stringify(await t.as('bot').call('task_next'))).toContain('Oil the hinges')
  })

  it('keeps the order when more lines come between two than there are free positions', async () => {
    const t = await syncTeam('# List\n\n- [ ] First\n- [ ] Last\n')
    for (let n = 0; n < 25; n++)
      await t.edit('First\n', `First\n- [ ] Item ${'xyz'.repeat(n)}${n}\n`)
    expect(t.text.match(/Item/g)).toHaveLength(25)
    await t.expectSettled()
  })

  it('names a blocker that would close a circle, and syncs the rest', async () => {
    const t = await syncTeam('# Shed\n\n- [ ] T1 Dig\n- [ ] T2 Pour\n- [ ] T3 Roof\n')
    const outside = await t.create('Permit', { blocked_by: await t.idOf('T1 Dig') })
    await t.update('T2 Pour', { blocked_by: outside })

    const markdown = t.text
      .replace('Dig', 'Dig <!-- pleach {"blocked_by":["T2"]} -->')
      .replace('[ ] T3', '[x] T3')
    const dry = await t.sync({ markdown, dry_run: true })
    const answer = await t.sync({ markdown })
    expect(answer.conflicts).toMatchObject([
      {
        kind: 'refused',
        field: 'blockers',
        line: 3,
        why: expect.stringContaining('wait for itself'),
      },
    ])
    expect(dry.conflicts).toEqual(answer.conflicts)
    expect(await t.row('T3 Roof')).toMatchObject({ progress: 1 })
    expect((await t.sync()).conflicts).toEqual(answer.conflicts)

    await t.sync({ take: 'tree' })
    expect(t.text).not.toContain('blocked_by')
    await t.expectSettled()
  })

  it('names lines that would make the tree too deep', async () => {
    const t = await syncTeam()
    let parent_id = 0
    for (let depth = 0; depth < 98; depth++)
      parent_id = await t.create(`Level ${depth}`, { parent_id })

    const answer = await t.sync({ markdown: '- [ ] A\n  - [ ] B\n    - [ ] C\n', parent_id })
    expect(answer.conflicts).toMatchObject([
      { title: 'C', why: expect.stringContaining('100 levels') },
    ])
    expect(await t.row('B')).toBeDefined()
  })

  it("resolves git's markers where the sides only ticked, and otherwise changes nothing", async () => {
    const t = await syncTeam(PLAN)
    const both = '- [ ] Buy the paint\n- [ ] Sand the door\n'
    const conflict = (ours, theirs) =>
      PLAN.replace(both, `<<<<<<< HEAD\n${ours}=======\n${theirs}>>>>>>> other\n`)

    const reworded = conflict(
      both.replace('paint', 'red paint'),
      both.replace('paint', 'blue paint'),
    )
    await t.expectRefused(
      () => t.sync({ markdown: reworded, ancestor: PLAN }),
      'invalid',
      'lines 5',
    )

    await t.sync({
      markdown: conflict(both.replace('[ ] B', '[x] B'), both.replace('[ ] S', '[x] S')),
    })
    expect(t.text).toBe(PLAN.replace(both, both.replaceAll('[ ]', '[x]')))
    expect(await t.row('Prepare')).toMatchObject({ progress: 1 })
    await t.expectSettled()
  })

  it('writes nothing in a dry run, or when it finds nothing to do', async () => {
    const t = await syncTeam(PLAN)
    await t.update('Hang the door', { progress: 1 })
    const before = await t.tables()

    const markdown = PLAN.replace('[ ] Buy', '[x] Buy')
    const dry = await t.call(
      'creative_sync',
      { file: 'tasks.md', markdown, dry_run: true },
      { readOnly: true },
    )
    expect(await t.tables()).toEqual(before)
    expect({ ...(await t.sync({ markdown })), dry_run: true }).toEqual(dry)
    await t.expectSettled()
  })

  it('cuts its lists to max_chars, and still counts all', async () => {
    const lines = Array.from({ length: 300 }, (_, n) => `- [ ] Task ${n}\n`).join('')
    const t = await syncTeam(`# Long\n\n${lines}`)
    const answer = await t.sync({ markdown: t.text.replaceAll('[ ]', '[x]'), max_chars: 2000 })

    expect(answer.counts.tree_changes).toBe(300)
    expect(answer.tree_changes.length).toBeGreaterThan(0)
    expect(JSON.stringify(answer).length).toBeLessThanOrEqual(2000)
  })

  it('says in words what changed on each side, and how to settle the rest', async () => {
    const t = await syncTeam(PLAN)
    await t.update('Buy the paint', { description: 'Buy the red paint' })
    await t.create('Oil the hinges', { parent_id: await t.idOf('Finish') })
    const markdown = PLAN.replace('the paint', 'the blue paint').replace('[ ] Sand', '[x] Sand')

    expect(t.render('creative_sync', await t.sync({ markdown }))).toMatchInlineSnapshot(`
      "tasks.md: synced, except for 1 conflict.
      The tree changed:
        ~ [12] Sand the door: open → done
      The file changed:
        + [15] Oil the hinges
      Conflicts, where each side keeps its own:
        line 5: [11] Buy the red paint: both sides changed its text: "Buy the blue paint" in the file, "Buy the red paint" in the tree
        Make both sides say the same, or choose one with --take file or --take tree."
    `)
  })
})

describe('a tie', () => {
  it('is named by its path, however that is spelt, and by its repository', async () => {
    const t = await syncTeam()
    await t.sync({ file: './specs\\tasks.md', markdown: PLAN, repository: 'aaa', revision: 'r1' })
    await t.sync({ file: 'specs/tasks.md', revision: 'r2' })
    await t.sync({ file: 'specs/tasks.md', repository: 'bbb', in_order: true })

    expect((await t.call('sync_list', {})).ties).toMatchObject([
      { file: 'specs/tasks.md', repository: 'aaa', title: 'Door', revisions: ['r2', 'r1'] },
      { file: 'specs/tasks.md', repository: 'bbb', in_order: true },
    ])
    await t.expectRefused(() => t.sync({ file: 'specs/tasks.md' }), 'conflict', 'Several files')

    const page = await t.call('sync_list', { limit: 1 })
    expect(await t.call('sync_list', { limit: 1, cursor: page.next_cursor })).toEqual(
      await t.call('sync_list', { repository: 'bbb' }),
    )
  })

  it('follows its subtree to another place', async () => {
    const t = await syncTeam(PLAN)
    const parent_id = await t.create('House')
    await t.update('Door', { parent_id })

    expect(await t.sync()).toMatchObject({ in_step: true })
    await t.sync({ markdown: `${PLAN}\n# Window\n\n- [ ] Clean the glass\n` })
    expect(await t.row('Window')).toMatchObject({ parent_id })
    await t.expectSettled()
  })

  it('takes what is added under a parent that a flat list has to itself', async () => {
    const t = await syncTeam()
    const parent_id = await t.create('House')
    expect(await t.sync({ markdown: FLAT, parent_id })).toMatchObject({ id: parent_id })

    await t.create('Oil the hinges', { parent_id })
    await t.sync()
    expect(t.text).toBe(`${FLAT}- [ ] Oil the hinges\n`)
  })

  it('keeps a flat list at the top level apart from other roots', async () => {
    const t = await syncTeam(FLAT)
    await t.create('Private plans')
    await t.sync({ markdown: `- [ ] Measure up\n${FLAT}- [ ] Oil the hinges\n` })

    const roots = (await t.rows()).sort((a, b) => a.position - b.position)
    expect(roots.map(({ title }) => title.split(' ')[0]).join()).toBe(
      'Measure,Buy,Sand,Hang,Oil,Private',
    )
    await t.expectSettled()
    expect(t.text).not.toContain('Private')
  })

  it("leaves out another file's subtree that lies within it", async () => {
    const t = await syncTeam(PLAN)
    const inner = { file: 'inner.md', markdown: '# Lock\n\n- [ ] Cut a key\n' }
    await t.call('creative_sync', { ...inner, parent_id: await t.idOf('Finish') })
    expect(await t.sync()).toMatchObject({ in_step: true })

    await t.update('Hang the door', { parent_id: await t.idOf('Lock') })
    expect((await t.sync()).held).toMatchObject([{ kind: 'moved_out', title: 'Hang the door' }])
    expect((await t.call('creative_sync', inner)).markdown).toContain('Hang the door')
  })

  it('waits while its subtree is in the trash, and ends when that is purged', async () => {
    const t = await syncTeam(PLAN)
    const id = await t.idOf('Door')
    await t.trash(id, { subtree: true })
    await t.expectRefused(() => t.sync(), 'conflict', 'in the trash')
    await t.call('creative_undelete', { id })
    await t.expectSettled()

    await t.trash(id, { subtree: true })
    expect((await t.call('purge', { trash: true })).also).toMatchObject({ tied_files: 1 })
    expect(JSON.stringify(await t.tables())).not.toContain('Sand the door')
    expect(await t.sync()).toMatchObject({ state: 'imported' })
  })

  it('goes on when only its heading is deleted', async () => {
    const t = await syncTeam(PLAN)
    await t.trash(await t.idOf('Door'))
    await t.sync()
    await t.edit('[ ] Hang', '[x] Hang')
    expect(await t.row('Hang the door')).toMatchObject({ progress: 1, archived: false })
    await t.expectSettled()
  })

  it('keeps no word of a purged task, and makes no new one of its line', async () => {
    const t = await syncTeam(
      PLAN.replace('paint', 'paint <!-- pleach {"tags":["painted"],"hold":"No paint"} -->'),
    )
    await t.sync({ once: 'key' })
    await t.park({ markdown: t.text.replace('[ ] Hang', '[x] Hang') })
    await t.trash(await t.idOf('Buy the paint'))
    await t.call('purge', { trash: true })
    expect(JSON.stringify(await t.tables())).not.toContain('paint')

    await t.sync()
    expect(t.text).toMatch(/Buy the paint.*"archived":true/)
    expect(await t.row('Buy the paint')).toBeUndefined()
  })

  it('keeps no name of an erased person, and does not take it back from the file', async () => {
    const t = await syncTeam(PLAN.replace('the paint', 'the paint for @ana'))
    await t.call('actor_deactivate', { actor: 'ana' })
    await t.call('actor_erase', { actor: 'ana' })
    expect(JSON.stringify(await t.tables())).not.toContain('@ana')

    expect(await t.sync()).toMatchObject({ tree_changes: [], held: [{ kind: 'earlier_text' }] })
    await t.sync({ take: 'tree' })
    expect(t.text).not.toContain('@ana')
  })

  it('is ended with all its rows by untying', async () => {
    const t = await syncTeam(PLAN)
    const rows = await t.rows()
    await t.call('sync_untie', { file: 'tasks.md' })

    expect(await t.tables()).toMatchObject({ sync_ties: [], sync_tops: [], sync_items: [] })
    expect(await t.rows()).toEqual(rows)
    await t.expectRefused(() => t.call('sync_untie', { file: 'tasks.md' }), 'not_found', 'not tied')
  })

  it('has its stray rows found and removed by doctor', async () => {
    const t = await syncTeam(PLAN)
    await t.owner.store.write((tx) => tx.delete(ties.schema, [1]))
    expect(JSON.stringify(await t.call('doctor', { fix: true }))).toContain('its tie is missing')
    expect(await t.tables()).toMatchObject({ sync_tops: [], sync_items: [] })
  })
})

it('keeps the waits of a group that reads as finished only on an old branch', async () => {
  const old = '# Shed\n\n- Base\n  - [ ] Dig\n- Walls\n  - [x] Saw\n'
  const t = await syncTeam()
  await t.sync({ markdown: `${old}  - [ ] Nail\n- Roof\n  - [ ] Tile\n`, in_order: true })
  const before = await t.rows()

  await t.sync({ markdown: `${old}- Roof\n  - [ ] Tile\n` })
  expect(await t.rows()).toEqual(before)
})
