import { describe, expect, test } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'
import { backlogTask, beads, taskMaster } from '../support/tracker-files.js'
import { dump, refusalOf } from '../support/workspace.js'

const flat = (nodes) => nodes.flatMap((node) => [node, ...flat(node.children)])
const titleOf = (node) => node.description.split('\n')[0]
const counts = (report) =>
  Object.fromEntries(report.unmapped.map(({ kind, count }) => [kind, count]))

async function setUp() {
  const w = await treeWorkspace()
  const all = async () => flat((await w.json({ level: 100 })).creatives)
  return {
    ...w,
    all,
    bring: (files, more = {}) => w.call('tracker_import', { files, parent_id: 0, ...more }),
    named: async (title: string) => (await all()).find((node) => titleOf(node) === title),
    rows: async () => (await dump(w.store)).creatives.filter((row) => row.title !== 'Inbox'),
    ready: async () =>
      (await dump(w.store)).creatives
        .filter((row) => row.state === 'workable' && !row.assignee_id)
        .map((row) => row.title),
    said: async (id: number) =>
      (await w.call('topic_messages', { topic_ids: id, format: 'json' })).topics[0].messages.map(
        ({ content }) => content,
      ),
  }
}

test('a tracker takes 100 combining marks in a row, and refuses more', async () => {
  const w = await setUp()
  const titled = (pairs: number) => beads({ id: 'gd-1', title: 'x' + '\u0301\u0316'.repeat(pairs) })
  const refusal = await w.refuses('too_large', () => w.bring(titled(51)))
  expect(refusal.error).toContain('combining marks')
  expect(await w.bring(titled(50))).toMatchObject({ item_count: 1 })
})

describe('Beads', () => {
  test('an issue keeps its fields, known or not, and is found by its old id', async () => {
    const w = await setUp()
    await w.bring(
      beads({
        id: 'gd-x7',
        title: 'Prune',
        description: 'Before spring',
        design: 'Cut low',
        soil: 'clay',
        priority: 0,
        issue_type: 'bug',
        labels: ['roses'],
        status: 'in_progress',
        created_at: '2025-03-01T10:00:00.123456-02:00',
        comments: [{ author: 'kit', text: 'Bring gloves' }],
      }),
    )

    const made = await w.named('Prune')
    expect(made).toMatchObject({
      priority: 0,
      tags: ['roses', 'bug', 'in-progress'],
      created_at: '2025-03-01T12:00:00.123Z',
    })
    expect(made.description).toContain('Prune\n\nBefore spring\n\n## Design\n\nCut low')
    expect(made.description).toContain('- Soil: clay')
    expect(await w.said(made.id)).toEqual(['kit wrote in Beads:\n\nBring gloves'])
    expect(JSON.stringify(await w.call('search', { query: 'gd-x7' }))).toContain('Prune')
  })

  test('states arrive done, on hold, archived or not at all', async () => {
    const w = await setUp()
    const statuses = [
      'open',
      'closed',
      'deferred',
      'blocked',
      'in_review',
      'cancelled',
      'tombstone',
    ]
    await w.bring(beads(...statuses.map((status) => ({ id: status, status }))))

    expect(
      (await w.rows())
        .filter(({ title }) => statuses.includes(title))
        .map((row) => [row.title, row.progress, row.hold !== '', row.archived]),
    ).toEqual([
      ['open', 0, false, false],
      ['closed', 1, false, false],
      ['deferred', 0, true, false],
      ['blocked', 0, true, false],
      ['in_review', 0, true, false],
      ['cancelled', 0, false, true],
    ])
  })

  test('an open parent of closed children stays open, and a closed one follows its open child', async () => {
    const w = await setUp()
    const report = await w.bring(
      beads(
        { id: 'a' },
        { id: 'a1', under: ['a'], status: 'closed' },
        { id: 'b', status: 'closed' },
        { id: 'b1', under: ['b'] },
      ),
    )

    expect(await w.ready()).toEqual(['Finish: a', 'b1'])
    expect((await w.named('a')).progress).toBe(0.5)
    expect(counts(report)).toEqual({ open_children: 1 })
  })

  test('what cannot be mapped is reported, and only edges on a circle are dropped', async () => {
    const w = await setUp()
    const report = await w.bring(
      beads(
        { id: 'a', after: ['b', 'gone'] },
        { id: 'b', after: ['a'] },
        { id: 'p' },
        { id: 'c', under: ['gone', 'p'], after: ['d'] },
        { id: 'd', under: ['p'], after: ['p'] },
        { id: 'x', under: ['y'] },
        { id: 'y', under: ['x'] },
      ),
    )

    expect(counts(report)).toEqual({
      missing_id: 2,
      second_parent: 1,
      parent_cycle: 1,
      impossible_blocker: 2,
      withheld: 2,
    })
    expect(await w.ready()).toEqual(['y'])
  })

  test('what Beads withholds is held or blocked, and the answer says why', async () => {
    const w = await setUp()
    await w.person('kit')
    const on = (type) => [{ depends_on_id: 'build', type }]
    const report = await w.bring(
      beads(
        { id: 'build', issue_type: 'molecule' },
        { id: 'part', under: ['build'] },
        { id: 'deploy', dependencies: on('waits-for') },
        { id: 'undo', dependencies: on('conditional-blocks') },
        { id: 'later', defer_until: '2999-01-02T00:00:00Z' },
        { id: 'ask', issue_type: 'gate' },
        { id: 'mine', status: 'in_progress', assignee: 'kit' },
        { id: 'theirs', status: 'hooked' },
      ),
    )

    expect(report.unmapped[0].examples).toEqual([
      'deploy: waiting for the children of build',
      'undo: to run only if build fails',
      'later: deferred until 2999-01-02',
      'ask: of the type gate',
      'mine: in-progress',
      'theirs: hooked',
    ])
    expect(report.tree.at(-1).hold).toBe('hooked in Beads')
    expect((await w.named('mine')).hold).toBeUndefined()
    expect(await w.ready()).toEqual(['part'])
    await w.call('creative_complete', { ids: [(await w.named('part')).id] })
    expect(await w.ready()).toEqual(['deploy'])
  })

  test('an assignee who is here gets the task', async () => {
    const w = await setUp()
    await w.person('kit')
    const report = await w.bring(beads({ id: 'a', assignee: 'Kit' }, { id: 'b', assignee: '1' }))

    expect(await w.ready()).toEqual(['b'])
    expect(counts(report)).toEqual({ unknown_assignee: 1 })
  })
})

describe('Task Master', () => {
  test('2.10 is not 2.1, and an undotted dependency is a sibling before it is a task', async () => {
    const w = await setUp()
    await w.bring(
      taskMaster(`{"tasks": [
      {"id": 1, "title": "One", "status": "Done."},
      {"id": "2", "title": "Two", "priority": "high", "subtasks": [
        {"id": 1, "title": "First", "parentId": "undefined", "dependencies": [4]},
        {"id": 10, "title": "Tenth", "dependencies": [1]}]},
      {"id": 3, "title": "Three", "dependencies": [2.10], "testStrategy": "Look"},
      {"id": 4.0, "title": "Four"}]}`),
    )

    const rows = await w.rows()
    const blockers = (title) =>
      JSON.parse(rows.find((row) => row.title === title).blocked_by).map(
        (id) => rows.find((row) => row.id === id).title,
      )
    expect(['First', 'Tenth', 'Three'].map(blockers)).toEqual([['Four'], ['First'], ['Tenth']])
    expect((await w.named('One')).progress).toBe(1)
    expect((await w.named('Tenth')).priority).toBe(1)
    expect((await w.named('Three')).description).toContain('## Test strategy\n\nLook')
  })

  test('tags become groups only when there are several', async () => {
    const w = await setUp()
    const tag = (title) => ({ tasks: [{ id: 1, title }] })
    const one = await w.bring(taskMaster({ master: tag('A'), idle: { tasks: [] } }), {
      parent_id: await w.add('Other'),
    })
    const two = await w.bring(taskMaster({ master: tag('A'), next: tag('B') }))

    expect(flat(one.tree).map(({ title }) => title)).toEqual(['A'])
    expect(flat(two.tree).map(({ title }) => title)).toEqual(['master', 'A', 'next', 'B'])
  })
})

describe('Backlog.md', () => {
  test("the settings at the project's root name the statuses and the folder", async () => {
    const w = await setUp()
    const at = (folder, file) => ({ ...file, path: file.path.replace('backlog', `shop/${folder}`) })
    const report = await w.bring([
      at('docs/plan', backlogTask('tasks', 'task-1', 'Cart', 'status: Shipped')),
      at(
        'docs/plan',
        backlogTask('tasks', 'task-2', 'Pay', 'status: Idea\ndependencies: [task-1]'),
      ),
      at('other', backlogTask('tasks', 'task-3', 'Foreign')),
      { path: 'shop/docs/plan/config.yml', content: 'statuses: [Shipped, Idea]' },
      {
        path: 'shop/backlog.config.yml',
        content: 'statuses: [Idea, Shipped]\nbacklog_directory: "./docs/plan/" # here',
      },
    ])

    expect(report).toMatchObject({ item_count: 2, unmapped: [] })
    expect(await w.ready()).toEqual(['Pay'])
  })

  test('a status that no settings explain is reported', async () => {
    const w = await setUp()
    const report = await w.bring([
      backlogTask('tasks', 'task-1', 'Cart', 'status: Shipped'),
      backlogTask('tasks', 'task-2', 'Pay', 'status: In Progress'),
    ])
    expect(report.unmapped).toEqual([
      { kind: 'unknown_status', count: 1, examples: ['task-1: Shipped'] },
    ])
  })

  test('a milestone arrives by its title', async () => {
    const w = await setUp()
    const report = await w.bring([
      backlogTask('milestones', 'm-1', 'First harvest'),
      backlogTask('archive/milestones', 'm-1', 'Given up'),
      backlogTask('tasks', 'task-1', 'Sow', 'milestone: M-1'),
      backlogTask('tasks', 'task-2', 'Reap', 'milestone: Some day'),
    ])
    expect(report.unmapped).toEqual([])
    expect((await w.all()).map(({ tags }) => tags)).toEqual([['First harvest'], ['Some day']])
  })

  const config = { path: 'backlog/config.yml', content: 'statuses: [Idea, Doing, Shipped]' }

  test('folders and the last status give the state, and a reference means the live task', async () => {
    const w = await setUp()
    const report = await w.bring([
      config,
      backlogTask('archive/tasks', 'GD-2', 'Old', 'status: Shipped'),
      backlogTask('completed', 'GD-1', 'Parent', 'status: Shipped'),
      backlogTask(
        'tasks',
        'GD-1.1',
        'Child',
        'status: Idea\nparent_task_id: task-1\ndependencies: [gd-02]',
      ),
      backlogTask('tasks', 'GD-2', 'Live', 'status: Doing\nassignee: [@kit, @lee]\nlabels: [007]'),
      backlogTask('tasks', 'GD-3', 'Gone', 'status: shipped'),
      backlogTask('drafts', 'DRAFT-1', 'Maybe'),
      { path: 'backlog/tasks/readme.md', content: 'Tasks go here.' },
    ])

    expect(await w.ready()).toEqual(['Live'])
    expect((await w.named('Live')).tags).toEqual(['007', 'doing'])
    expect((await w.named('Parent')).children.map(titleOf)).toEqual(['Child'])
    expect(counts(report)).toEqual({
      skipped: 1,
      repeated_id: 1,
      open_children: 1,
      unknown_assignee: 2,
    })
  })

  test('sections lose their markers and comments go to Main, however the file was saved', async () => {
    const body =
      '## Description\n\nCafé\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 Hot\n<!-- AC:END -->\n\n## Comments\n\n<!-- COMMENTS:BEGIN -->\nauthor: kit\ncreated: 2025-01-02 03:04\n---\nOne\n---\nmore\n---\n\ncreated: 2025-01-03\n\n---\n\nTwo\n\n---\n<!-- COMMENTS:END -->\n'
    const file = backlogTask('tasks', 'task-1', 'Brew', '', body)

    for (const content of [
      file.content,
      `\ufeff${file.content.replaceAll('\n', '\r\n').normalize('NFD')}`,
    ]) {
      const w = await setUp()
      await w.bring([{ ...file, content }])
      const made = await w.named('Brew')
      expect(made.description).toBe(
        'Brew\n\nCafé\n\n## Acceptance Criteria\n- [ ] #1 Hot\n\n---\n\n- Backlog id: task-1',
      )
      expect((await w.said(made.id)).toSorted()).toEqual([
        'Someone wrote in Backlog.md:\n\nTwo',
        'kit wrote in Backlog.md:\n\nOne\n---\nmore',
      ])
    }
  })
})

describe('importing again', () => {
  const first = { id: 'a', comments: [{ text: 'One' }] }

  test('the same tracker changes nothing', async () => {
    const w = await setUp()
    const files = beads(first, { id: 'b', under: ['a'], status: 'closed' })
    await w.bring(files)
    const before = await dump(w.store)

    expect(await w.bring(files)).toMatchObject({ created_count: 0, known_count: 2 })
    expect(await dump(w.store)).toEqual(before)
  })

  test('new children, comments and blockers are added', async () => {
    const w = await setUp()
    await w.bring(beads(first, { id: 'b' }))
    await w.bring(
      beads(
        { id: 'a', comments: [{ text: 'One' }, { text: 'Two' }] },
        { id: 'a1', under: ['a'], status: 'closed' },
        { id: 'b', after: ['c'] },
        { id: 'c' },
      ),
    )

    const a = await w.named('a')
    expect(a.children.map(titleOf)).toEqual(['a1', 'Finish: a'])
    expect(await w.said(a.id)).toHaveLength(2)
    expect(await w.ready()).toEqual(['Finish: a', 'c'])
  })

  test('a blocker that closes a circle with later edits is dropped', async () => {
    const w = await setUp()
    const { tree } = await w.bring(beads({ id: 'a' }, { id: 'b' }))
    await w.update(tree[1].id, { blocked_by: tree[0].id })

    const report = await w.bring(
      beads({ id: 'a' }, { id: 'b' }, { id: 'c', under: ['a'], after: ['b'] }),
    )
    expect(counts(report)).toEqual({ impossible_blocker: 1, withheld: 1 })
    expect((await w.named('c')).hold).toBe('blocked in Beads')
  })
})

test.each([
  [
    'invalid',
    'Line 2 of issues.jsonl',
    [{ path: 'issues.jsonl', content: '{"id":"a"}\n{"id":\n' }],
  ],
  [
    'invalid',
    'Line 3 of tasks.json',
    taskMaster('{"tasks": [\n{"id": 1},\n{"id": oops},\n{"id": 3}\n]}'),
  ],
  ['invalid', 'Line 4 of backlog/tasks/', [backlogTask('tasks', 'task-1', 'A', 'title: B')]],
  ['invalid', 'not one tracker', [{ path: 'plan.md', content: '# Plan' }]],
  [
    'too_large',
    '50 tags',
    beads({ id: 'a', labels: Array.from({ length: 51 }, (_, at) => `l${at}`) }),
  ],
  [
    'too_large',
    '100 levels',
    beads(...Array.from({ length: 101 }, (_, at) => ({ id: `d${at}`, under: [`d${at - 1}`] }))),
  ],
])(
  'a bad tracker is refused as %s with "%s", and nothing is imported',
  async (code, words, files) => {
    const w = await setUp()
    const before = await dump(w.store)

    expect(await refusalOf(w.bring(files))).toMatchObject({
      code,
      error: expect.stringContaining(words),
    })
    expect(await dump(w.store)).toEqual(before)
  },
)

test("an agent's import waits for approval", async () => {
  const w = await setUp()
  const agent = await w.agent('bot')
  const refusal = await refusalOf(
    agent.call('tracker_import', { files: beads({ id: 'a' }), parent_id: 0 }),
  )
  expect(await w.ready()).toEqual([])

  await w.call('approval_approve', { id: refusal.approval_id })
  expect(await w.ready()).toEqual(['a'])
})
