import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { servedStore } from '../support/running-server.js'
import { tokenFor } from '../support/server.js'
import { PLAN, team, tiedTeam } from '../support/synced-clones.js'

const SLOW = { timeout: 180_000 }
const TICKED = PLAN.replace('[ ] T002', '[x] T002')
const until = (check) => vi.waitFor(check, { timeout: 40_000, interval: 200 })

/** Each side has a change, and the program runs `code` once, at a step of saving the plan. */
async function interruptedAt(step: 'fsyncSync' | 'renameSync', code: string) {
  const { ann, at, root } = await tiedTeam()
  await ann.ok(['done', await ann.idOf('T002')])
  await ann.ok(['edit', await ann.idOf('T001'), 'T001 Design the product catalogue schema'])
  await ann.ok(['add', 'Offer gift vouchers', '--parent', await ann.idOf('Shop')])
  ann.edit('by email', 'by email or post')

  const preload = join(root, 'interrupt.cjs')
  writeFileSync(
    preload,
    `const fs = require('node:fs')
    const real = fs.${step}
    let isDone = false
    fs.${step} = (...args) => {
      const isPlan = !isDone && fs.readdirSync('.').some((name) => name.endsWith('.tmp'))
      real(...args)
      if (!isPlan) return
      isDone = true
      ${code}
    }`,
  )
  return { ann, interrupted: at(ann.folder, { NODE_OPTIONS: `--require ${preload}` }) }
}

const BOTH = `${TICKED.replace('the catalogue', 'the product catalogue').replace('by email', 'by email or post')}- [ ] Offer gift vouchers\n`

test.for([
  ['between the call and the save', 'fsyncSync'],
  ['between the save and its confirmation', 'renameSync'],
] as const)('a sync that is killed %s loses neither side', SLOW, async ([, step]) => {
  const { ann, interrupted } = await interruptedAt(step, "process.kill(process.pid, 'SIGKILL')")
  expect((await interrupted.run('sync')).code).toBeNull()
  expect(ann.read() === BOTH).toBe(step === 'renameSync')

  expect((await ann.json('sync')).files).toMatchObject([{ counts: { held: 0, conflicts: 0 } }])
  expect(ann.read()).toBe(BOTH)
  expect(await ann.lines()).toContain('  T004 Send a receipt by email or post')
  expect(await ann.lines()).toHaveLength(6)
  expect(ann.git('status', '--short').trim()).toBe('M tasks.md')
  await ann.ok('sync --check')
})

test(
  'a file that changes under a sync keeps that change, and gets those of the tree',
  SLOW,
  async () => {
    const edit =
      "fs.writeFileSync('tasks.md', fs.readFileSync('tasks.md', 'utf8').replace('[ ] T003', '[x] T003'))"
    const { ann, interrupted } = await interruptedAt('fsyncSync', edit)

    expect((await interrupted.json('sync')).files).toMatchObject([
      { saved: true, counts: { tree_changes: 2, held: 0 } },
    ])
    expect(ann.read()).toBe(BOTH.replace('[ ] T003', '[x] T003'))
    expect(await ann.lines()).toContain('  ✓ T003 Take card payments at checkout')
    await ann.ok('sync --check')
  },
)

async function watching(clone, ...args) {
  const watch = clone.start('sync', '--watch', ...args)
  await until(() => expect(watch.output()).toContain('Watching'))
  return watch
}

test(
  'a watch follows the file and the tree, says a conflict once, and ends on Ctrl-C',
  SLOW,
  async () => {
    const { ann } = await tiedTeam()
    await ann.ok(['edit', await ann.idOf('T004'), 'T004 Send a receipt by text message'])
    ann.edit('by email', 'by post')
    const watch = await watching(ann)

    await ann.ok(['done', await ann.idOf('T002')])
    await until(() => expect(ann.read()).toContain('[x] T002'))

    for (const label of ['T001', 'T003']) {
      ann.write(ann.read().replace(`[ ] ${label}`, `[x] ${label}`), 'saving')
      rmSync(join(ann.folder, 'tasks.md'))
      renameSync(join(ann.folder, 'saving'), join(ann.folder, 'tasks.md'))
      await until(async () => expect((await ann.lines()).join()).toContain(`✓ ${label}`))
    }

    expect(await watch.stop('SIGINT')).toBe(0)
    expect(watch.output().match(/both sides changed/g)).toHaveLength(1)
  },
)

test(
  'a watch sits out an emptied file, a merge, and a branch that lacks the folder',
  SLOW,
  async () => {
    const path = 'specs/shop/tasks.md'
    const ann = team({ 'README.md': 'Shop\n' }).clone('ann')
    ann.git('branch', 'before')
    ann.git('switch', '-qc', 'side')
    ann.write(PLAN, path)
    ann.commit()
    const watch = await watching(ann, path)

    ann.write('', path)
    await until(() => expect(watch.output()).toContain('it is empty'))
    ann.git('switch', '-qf', 'before')
    await until(() => expect(watch.output()).toContain('it is not in this checkout'))

    ann.git('merge', '-q', '--no-ff', '--no-commit', 'side')
    await until(() => expect(watch.output()).toContain('git is in the middle of a merge'))
    await ann.ok(['done', await ann.idOf('T002')])
    expect(ann.read(path)).toBe(PLAN)

    ann.git('commit', '-qm', 'Merge')
    await until(() => expect(ann.read(path)).toBe(TICKED))
    expect(await watch.stop('SIGTERM')).toBe(0)
    expect(watch.output()).not.toContain('Held back')
  },
)

test(
  "an agent's watch through a server asks once, and goes on when it is approved",
  SLOW,
  async () => {
    const { owner, start } = await servedStore()
    const { env } = await start()
    await owner.call('actor_add', { name: 'bot', kind: 'agent' })
    const bot = team().clone('bot', { ...env, PLEACH_TOKEN: await tokenFor(owner, 'bot') })
    const watch = await watching(bot, 'tasks.md')

    await owner.call('approval_approve', { id: Number(/approval (\d+)/.exec(watch.output())[1]) })
    await until(() => expect(watch.output()).toContain('in step'))
    await owner.call('creative_update_service', { id: await bot.idOf('T002'), progress: 1 })
    await until(() => expect(bot.read()).toBe(TICKED))

    expect(await watch.stop('SIGINT')).toBe(0)
    expect(watch.output().match(/waits as approval/g)).toHaveLength(1)
  },
)
