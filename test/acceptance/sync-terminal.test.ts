import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { stepsIn } from '../support/program.js'
import { servedStore } from '../support/running-server.js'
import { PLAN, team, tiedTeam } from '../support/synced-clones.js'

const SLOW = { timeout: 120_000 }
const TICKED = PLAN.replace('[ ] T002', '[x] T002')

test(
  'a dry run shows both diffs and writes nothing, and a check says that the two differ',
  SLOW,
  async () => {
    const { ann } = await tiedTeam()
    await ann.ok('sync --check')
    await ann.ok(['done', await ann.idOf('T002')])
    ann.edit('by email', 'by email or post')
    const [text, lines] = [ann.read(), await ann.lines()]

    const shown = await ann.ok('sync --dry-run')
    expect(shown).toMatch(/In the tree:\n.*by email or post/)
    expect(shown).toContain('--- a/tasks.md\n+++ b/tasks.md\n@@')
    expect(shown).toContain(
      '\n-- [ ] T002 Build the shopping cart\n+- [x] T002 Build the shopping cart\n',
    )
    expect(await ann.run('sync --check')).toMatchObject({
      code: 5,
      stdout: expect.stringContaining('differ'),
    })
    expect([ann.read(), await ann.lines()]).toEqual([text, lines])

    await ann.ok('sync')
    expect(await ann.json('sync --check')).toMatchObject({
      success: true,
      files: [{ file: 'tasks.md', in_step: true, saved: false }],
    })
  },
)

test(
  'a conflict exits 5 after the rest is saved, and its step works from a subfolder',
  SLOW,
  async () => {
    const { ann, at, box } = await tiedTeam()
    mkdirSync(join(ann.folder, 'src'))
    const inside = at(join(ann.folder, 'src'))
    await ann.ok(['done', await ann.idOf('T002')])
    await ann.ok(['edit', await ann.idOf('T004'), 'T004 Send a receipt by text message'])
    ann.edit('by email', 'by post')

    const { code, stdout } = await inside.run('sync')
    expect(code).toBe(5)
    expect(stdout).toMatch(/line 6: .*by post.*by text message/)
    expect(ann.read()).toBe(TICKED.replace('by email', 'by post'))

    const [takeFile] = stepsIn(stdout)
    expect(takeFile).toBe('pleach sync ../tasks.md --take file')
    expect((await box.shell(takeFile, { cwd: inside.folder })).code).toBe(0)
    expect(await ann.lines()).toContain('  T004 Send a receipt by post')
  },
)

test(
  'an empty box is ticked again, and --take file straight afterwards reopens its task',
  SLOW,
  async () => {
    const { ann } = await tiedTeam()
    ann.write(TICKED)
    await ann.ok('sync')
    ann.write(PLAN)

    expect(await ann.ok('sync')).toContain('its box is ticked again')
    expect(ann.read()).toBe(TICKED)
    await ann.ok('sync --take file')
    expect(ann.read()).toBe(PLAN)
    expect(await ann.lines()).toContain('  T002 Build the shopping cart')
  },
)

test('several files go on past one that fails', SLOW, async () => {
  const ann = team({ 'tasks.md': PLAN, 'a, b.md': '- [ ] Paint the fence\n' }).clone('ann')
  const { code, stdout } = await ann.run([
    'sync',
    'missing.md',
    'tasks.md',
    'a, b.md',
    './tasks.md',
    '--json',
  ])

  expect(code).toBe(3)
  expect(JSON.parse(stdout).files).toMatchObject([
    { path: 'missing.md', state: 'refused', code: 'not_found' },
    { file: 'tasks.md', state: 'imported' },
    { file: 'a, b.md', state: 'imported' },
  ])
})

test('what cannot be synced is refused with the way out, and makes no store', SLOW, async () => {
  const { clone } = team({ 'tasks.md': PLAN, 'specs/tasks.json': '{}' })
  const ann = clone('ann')
  for (const [line, words] of [
    ['sync', 'No file is tied'],
    ['sync -', 'cannot take standard input'],
    ['sync specs', 'is a folder'],
    ['sync specs/tasks.json', 'use pleach import'],
    ['sync ../first/tasks.md', 'is not in the project'],
    ['sync --id 3', '--id is about one file'],
    ['sync tasks.md --watch --prune', 'Give --watch or --prune, not both'],
    ['sync missing.md --watch', 'There is no file missing.md'],
    ['sync tasks.md --untie', 'is not tied'],
  ]) {
    const { code, stderr } = await ann.run(line)
    expect([line, stderr, code > 0]).toEqual([line, expect.stringContaining(words), true])
  }
  expect(existsSync(join(ann.folder, '.git', 'pleach'))).toBe(false)
  expect(ann.git('status', '--porcelain')).toBe('')
})

test('a listed file that is no plan of the project is not read', SLOW, async () => {
  const { clone, root } = team({ '.pleach-sync': '.env\nlink.md\n', '.env': 'KEY=1\n' })
  const ann = clone('ann')
  symlinkSync(join(root, 'first', '.env'), join(ann.folder, 'link.md'))

  expect((await ann.json('sync')).files).toMatchObject([{ code: 'invalid' }, { code: 'invalid' }])
  expect(await ann.lines()).toEqual([])
})

test.for([
  ['UTF-8 with a mark and CRLF', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE with no mark', (text) => Buffer.from(text, 'utf16le').swap16()],
])(
  'a completion changes one character of %s, and keeps the mode and the link',
  SLOW,
  async ([, encode]) => {
    const ann = team().clone('ann')
    const [path, link] = [join(ann.folder, 'tasks.md'), join(ann.folder, 'link.md')]
    writeFileSync(path, encode(PLAN))
    chmodSync(path, 0o660)
    symlinkSync('tasks.md', link)

    await ann.ok('sync tasks.md')
    await ann.ok(['done', await ann.idOf('T002')])
    expect((await ann.json('sync link.md')).files).toMatchObject([
      { file: 'tasks.md', saved: true },
    ])

    expect(readFileSync(path)).toEqual(encode(TICKED))
    expect(statSync(path).mode & 0o777).toBe(0o660)
    expect(lstatSync(link).isSymbolicLink()).toBe(true)
    expect(readdirSync(ann.folder).sort()).toEqual(['.git', '.pleach-sync', 'link.md', 'tasks.md'])
  },
)

test(
  'outside git a subtree is written out, synced from a subfolder, and untied',
  SLOW,
  async () => {
    const { at, root } = team()
    mkdirSync(join(root, 'plain'))
    const top = at(join(root, 'plain'))
    const { id } = await top.json('add Garden')
    await top.ok(['add', 'Plant the hedge', '--parent', id])
    await top.ok(['sync', 'notes/garden.md', '--id', id])

    const notes = at(join(top.folder, 'notes'))
    notes.edit('[ ] Plant', '[x] Plant', 'garden.md')
    expect((await notes.json('sync garden.md')).files).toMatchObject([
      { file: 'notes/garden.md', state: 'synced' },
    ])
    expect(await top.lines()).toEqual(['✓ Garden', '  ✓ Plant the hedge'])

    await notes.ok('sync --untie garden.md')
    expect(existsSync(join(top.folder, '.pleach-sync'))).toBe(false)
    expect((await top.run('sync')).code).toBe(3)
  },
)

test("an agent's sync waits for approval, and says what to do afterwards", SLOW, async () => {
  const { ann } = await tiedTeam()
  await ann.ok('actor add bot --kind agent')
  await ann.ok(['done', await ann.idOf('T002')])
  ann.write(`${PLAN}- [ ] T005 Offer gift vouchers\n`)

  const { code, stderr } = await ann.run('sync --as bot')
  expect(code).toBe(6)
  expect(stepsIn(stderr)).toContain('pleach sync tasks.md --as bot')
  expect(await ann.lines()).toHaveLength(5)

  await ann.ok(['approve', /approval (\d+)/.exec(stderr)[1]])
  await ann.ok('sync tasks.md --as bot')
  expect(ann.read()).toBe(`${TICKED}- [ ] T005 Offer gift vouchers\n`)
  expect(await ann.lines()).toHaveLength(6)
})

test(
  "through a server, clones share one tree, and another project's tasks.md has its own",
  SLOW,
  async () => {
    const { env } = await (await servedStore()).start()
    const { clone } = team()
    const [ann, ben] = [clone('ann', env), clone('ben', env)]
    await ann.ok('sync tasks.md')
    await team({ 'tasks.md': '# Garden\n\n- [ ] Plant the hedge\n' })
      .clone('cat', env)
      .ok('sync tasks.md')

    ann.edit('[ ] T002', '[x] T002')
    ann.edit('checkout', 'checkout <!-- pleach {"priority":0} -->')
    ann.commit()
    await ann.ok('sync')
    ben.edit('by email', 'by email or post')
    expect((await ben.json('sync')).files).toMatchObject([{ state: 'synced', saved: true }])

    expect(ben.read()).toContain('[x] T002')
    expect(await ben.ok('tree')).toMatch(/checkout.*P0[^]*by email or post/)
    expect((await ben.json('sync_list')).ties).toHaveLength(2)
    expect(existsSync(join(ben.folder, '.git', 'pleach'))).toBe(false)
  },
)

test('the flags of sync are completed, and its files are left to the shell', async () => {
  const { box } = team()
  const words = async (...typed) =>
    (await box.run(['__complete', 'sync', ...typed])).stdout.match(/^\S+/gm)

  expect(await words('--')).toEqual(
    expect.arrayContaining(['--watch', '--check', '--parent', '--untie', '--same']),
  )
  expect(await words('--take', '')).toEqual(['file', 'tree'])
  expect(await words('ta')).toBeNull()
})

test('a sync works, and ends, where git is not installed', SLOW, async () => {
  const { clone, box } = team()
  symlinkSync(process.execPath, join(box.home, 'node'))
  const ann = clone('ann', { PATH: box.home })

  await ann.ok('sync tasks.md')
  expect(await ann.ok('sync')).toContain('in step')
})
