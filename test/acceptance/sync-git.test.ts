import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PLAN, team, tiedTeam } from '../support/synced-clones.js'

const SLOW = { timeout: 180_000 }
const URGENT = 'cart <!-- pleach {"priority":0} -->'

/** As a person merges: a conflict is left to the sync, and then committed. */
async function merge(clone, ...command) {
  try {
    clone.git(...command)
  } catch {
    expect(clone.read()).toContain('<<<<<<<')
  }
  const hasMarkers = clone.read().includes('<<<<<<<')
  expect((await clone.ok('sync')).includes('then git add it')).toBe(hasMarkers)
  if (clone.git('status', '--porcelain') !== '') clone.commit()
}

const pull = (clone) => merge(clone, 'pull', '-q', '--no-rebase', '--no-edit')

test(
  'two clones complete neighbouring tasks and each add one, a third rewords and reorders in a branch, and all agree',
  SLOW,
  async () => {
    const { ann, clone } = await tiedTeam(
      '',
      PLAN.replace('- [ ] T003', '\n## Checkout\n\n- [ ] T003'),
    )
    const [ben, cat] = [clone('ben'), clone('cat')]
    const labels = ['T001', 'T002', 'T003', 'T004']
    const topics = []
    for (const one of [ann, ben, cat]) {
      await one.ok('sync')
      for (const label of labels) {
        const id = await one.idOf(label)
        await one.ok(['say', id, `About ${label}`])
        topics.push({ one, label, id })
      }
    }

    for (const [one, label, added] of [
      [ann, 'T001', 'Offer gift vouchers'],
      [ben, 'T002', 'Translate the storefront'],
    ] as const) {
      await one.ok(['done', await one.idOf(label)])
      one.edit('shopping cart\n', `shopping cart\n- [ ] ${added}\n`)
      await one.ok('sync')
      one.commit()
    }

    cat.git('switch', '-qc', 'wording')
    cat.write(`# Shop

- [ ] T001 Design the catalogue schema
- [ ] T002 Build the shopping cart

## Checkout

- [ ] T004 Email each customer a receipt
- [ ] T003 Take card and wallet payments at checkout
`)
    await cat.ok('sync')
    cat.commit()

    ann.git('push', '-q')
    await pull(ben)
    ben.git('push', '-q')
    cat.git('switch', '-q', 'main')
    await pull(cat)
    await merge(cat, 'merge', '-q', '--no-edit', 'wording')
    cat.git('push', '-q')
    await pull(ann)
    await pull(ben)

    const lines = await ann.lines()
    expect(lines.toSpliced(3, 2)).toEqual([
      'Shop',
      '  ✓ T001 Design the catalogue schema',
      '  ✓ T002 Build the shopping cart',
      '  Checkout',
      '    T004 Email each customer a receipt',
      '    T003 Take card and wallet payments at checkout',
    ])
    expect(lines.slice(3, 5).sort()).toEqual([
      '  Offer gift vouchers',
      '  Translate the storefront',
    ])
    for (const one of [ann, ben, cat]) {
      expect(await one.lines()).toEqual(lines)
      expect(one.read()).toBe(ann.read())
      await one.ok('sync --check')
    }
    for (const { one, label, id } of topics) {
      expect(await one.idOf(label)).toBe(id)
      expect(await one.ok(['read', id])).toContain(`About ${label}`)
    }
  },
)

test(
  'a conflict of git in which a side reworded is refused by line, and changes nothing',
  SLOW,
  async () => {
    const { ann } = await tiedTeam()
    for (const [branch, words] of [
      ['x', 'by post'],
      ['y', 'by text message'],
    ]) {
      ann.git('switch', '-qc', branch, 'main')
      ann.edit('by email', words)
      ann.commit()
    }
    expect(() => ann.git('merge', 'x')).toThrow()
    const [text, lines] = [ann.read(), await ann.lines()]

    expect(await ann.run('sync')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('lines 6 to 10'),
    })
    expect([ann.read(), await ann.lines()]).toEqual([text, lines])
  },
)

/** Main rewords, reorders, ticks, drops and adds after the branch `old` was left behind. */
async function withOldBranch() {
  const everyone = await tiedTeam()
  const { ann } = everyone
  ann.git('push', '-q', 'origin', 'HEAD:refs/heads/old')
  ann.write(`# Shop

- [x] T002 Build the shopping ${URGENT}
- [ ] T001 Design the product catalogue schema
- [ ] T003 Take card payments at checkout
- [ ] T005 Offer gift vouchers
`)
  await ann.ok('sync --prune')
  ann.commit()
  ann.git('push', '-q')
  return everyone
}

test.for(['saw', 'never saw'])(
  'an old branch that the store %s harms nothing, and its own edit arrives',
  SLOW,
  async (which) => {
    const { ann, clone } = await withOldBranch()
    const one = which === 'saw' ? ann : clone('ben')
    await one.ok('sync')
    const [tree, lines] = [await one.ok('tree'), await one.lines()]

    one.git('switch', '-q', 'old')
    expect(await one.ok('sync')).toContain('Held back')
    await one.ok('sync')
    expect(await one.ok('tree')).toBe(tree)
    expect((await one.run('sync --check')).code).toBe(5)

    one.edit('[ ] T003', '[x] T003')
    await one.ok('sync')
    one.git('switch', '-qf', 'main')
    await one.ok('sync')
    expect(await one.lines()).toEqual(lines.map((line) => line.replace('T003', '✓ T003')))
    expect(await one.ok('tree')).toContain('T005')
    await one.ok('sync --check')
  },
)

test(
  'a file is the same file in two worktrees, and the one that is behind sets nothing back',
  SLOW,
  async () => {
    const { ann, at, root } = await tiedTeam()
    ann.git('worktree', 'add', '-q', '-b', 'side', '../side')
    const side = at(join(root, 'side'))

    ann.edit('cart', URGENT)
    await ann.ok('sync')
    side.edit('[ ] T004', '[x] T004')
    await side.ok('sync tasks.md')
    await ann.ok('sync')
    await ann.ok('sync ../side/tasks.md')

    expect((await ann.json('sync_list')).ties).toHaveLength(1)
    expect(await side.ok('tree')).toMatch(/cart.*P0/)
    expect(ann.read()).toBe(PLAN.replace('cart', URGENT).replace('[ ] T004', '[x] T004'))
  },
)

test(
  'a fresh clone says how to start, and a sync alone reads the plan as it was first read',
  SLOW,
  async () => {
    const { box, clone } = await tiedTeam('--in-order')
    const ben = clone('ben', undefined, '--depth=1')

    for (const command of ['ready', 'tree', 'list', 'brief', 'show 3'])
      expect((await ben.run(command)).stderr).toContain(
        'This project keeps its plan in tasks.md. Bring it into the tree: pleach sync\n',
      )
    const agent = await box.mcp([], { cwd: ben.folder })
    expect(await agent.text('brief')).toContain('Bring it into the tree: pleach sync')
    expect(await ben.run('import tasks.md')).toMatchObject({
      code: 5,
      stderr: expect.stringContaining('pleach sync tasks.md'),
    })
    expect(await ben.run('sync --check')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('no tree for tasks.md'),
    })
    expect(await ben.ok('sync --dry-run')).toContain('Would import tasks.md: 5 items.')
    expect(existsSync(join(ben.folder, '.git', 'pleach'))).toBe(false)
    expect(await ben.ok('connect claude --brief')).toContain('pleach sync')

    await ben.ok('sync')
    expect((await ben.json('ready')).creatives).toHaveLength(1)
    expect((await ben.run('ready')).stderr).toBe('')
    expect(ben.git('status', '--porcelain')).toBe('')
  },
)

test('a tied file that the branch lacks is skipped, also by a prune', SLOW, async () => {
  const { ann } = await tiedTeam()
  const lines = await ann.lines()
  ann.git('switch', '-qc', 'bare')
  ann.git('rm', '-q', 'tasks.md')

  const skipped = 'Skipped tasks.md: it is not in this checkout.'
  for (const command of ['sync', 'sync --check']) expect(await ann.ok(command)).toBe(`${skipped}\n`)
  expect(await ann.ok('sync tasks.md --prune')).toBe(`${skipped} --take tree writes it anew.\n`)
  expect(await ann.lines()).toEqual(lines)

  await ann.ok('sync tasks.md --take tree')
  for (const line of PLAN.split('\n').slice(2)) expect(ann.read()).toContain(line)
})

test(
  'a renamed file keeps its tree here, in another clone, and on a branch from before',
  SLOW,
  async () => {
    const { ann, clone } = await tiedTeam('--in-order')
    const ben = clone('ben')
    await ben.ok('sync')
    const [lines, id] = [await ann.lines(), await ben.idOf('T002')]
    ann.git('branch', 'before')

    mkdirSync(join(ann.folder, 'docs'))
    ann.git('mv', 'tasks.md', 'docs/the plan.md')
    expect(await ann.ok('sync')).toContain('It was tasks.md before')
    expect(ann.read('.pleach-sync')).toMatch(/\ndocs\/the plan\.md --in-order\n$/)
    expect(ann.read('.pleach-sync')).not.toContain('tasks.md')
    ann.commit()
    ann.git('push', '-q')

    ben.git('pull', '-q')
    ben.edit('shopping cart', 'shopping basket', 'docs/the plan.md')
    await ben.ok(['sync', 'docs/the plan.md'])
    expect(await ben.idOf('basket')).toBe(id)

    ann.git('switch', '-q', 'before')
    await ann.ok('sync')
    expect(await ann.lines()).toEqual(lines)
    expect(ann.git('status', '--porcelain')).toBe('')
  },
)

test('a move that git did not see makes no second tree, and can be named', SLOW, async () => {
  const { ann } = await tiedTeam()
  const lines = await ann.lines()
  renameSync(join(ann.folder, 'tasks.md'), join(ann.folder, 'plan.md'))

  expect((await ann.run('sync plan.md')).stderr).toContain('--renamed-from')
  expect(await ann.lines()).toEqual(lines)
  await ann.ok('sync plan.md --renamed-from tasks.md')
  expect((await ann.json('sync_list')).ties).toMatchObject([{ file: 'plan.md' }])
  expect(ann.read('.pleach-sync')).not.toContain('tasks.md')
})

test('a tie outlasts an amended first commit', SLOW, async () => {
  const { root, at } = team()
  const first = at(join(root, 'first'))
  await first.ok('sync tasks.md')
  first.git('add', '-A')
  first.git('commit', '-q', '--amend', '-m', 'Start')

  first.edit('cart', URGENT)
  expect((await first.json('sync')).files).toMatchObject([
    { state: 'synced', counts: { tree_changes: 1, held: 0 } },
  ])
})

test('two branches that each tie a file merge into a list of both', SLOW, async () => {
  const { ann } = await tiedTeam()
  for (const [branch, task] of [
    ['x', 'Paint the fence'],
    ['y', 'Renew the domain'],
  ]) {
    ann.git('switch', '-qc', branch, 'main')
    ann.write(`# Plan ${branch}\n\n- [ ] ${task}\n`, `${branch}.md`)
    await ann.ok(`sync ${branch}.md`)
    ann.commit()
  }

  expect(() => ann.git('merge', 'x')).toThrow()
  await ann.ok('sync')
  expect(ann.read('.pleach-sync').split('\n').slice(2).sort()).toEqual([
    '',
    'tasks.md',
    'x.md',
    'y.md',
  ])
})
