import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { addTask, rootTexts, sandbox } from '../support/program.js'

test('reads and refused writes create no store', async () => {
  const { folder, run } = sandbox()
  expect((await run('tree')).stdout).toContain('The tree is empty')
  expect((await run('add New --parent 99')).code).toBe(3)
  expect(readdirSync(folder)).toEqual([])
})

test('outside git, a folder uses the nearest store above it', async () => {
  const { folder, run, library } = sandbox()
  const workspace = await library()
  const cwd = join(folder, 'src', 'deep')
  mkdirSync(cwd, { recursive: true })

  expect(await run('add Below', { cwd })).toMatchObject({ code: 0, stderr: '' })
  expect(await rootTexts(workspace)).toEqual(['Below'])
})

test('all worktrees of a repository share one store, which git clean spares', async () => {
  const { folder, run, shell } = sandbox()
  await shell(`git init -q main && cd main &&
    git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m start &&
    git worktree add -q ../side && mkdir ../side/src`)

  const added = await run('add Shared', { cwd: join(folder, 'side', 'src') })
  expect(added.stderr).toContain(join(folder, 'main', '.git', 'pleach', 'pleach.db'))
  expect((await shell('cd main && git clean -qfdx && pleach tree')).stdout).toContain('Shared')
})

test('variables choose the store and the actor, and flags win over them', async () => {
  const { folder, store, json, library } = sandbox()
  const team = await library(join(folder, 'team.db'))
  await team.call('actor_add', { name: 'bot', kind: 'agent' })
  await addTask(team)
  const env = { PLEACH_STORE: 'sqlite:team.db', PLEACH_AS: 'bot' }

  expect((await json('whoami', { env })).actor.name).toBe('bot')
  expect((await json('--as owner --store memory: tree', { env })).creatives).toEqual([])
  expect(existsSync(store)).toBe(false)
})

test('a workspace outlives a later git init, and stays out of its commits', async () => {
  const box = sandbox()
  const { stdout, code } = await box.shell(`
    pleach add Before > /dev/null && git init -q . && pleach tree && git status --short -uall`)
  expect(code).toBe(0)
  expect(stdout).toContain('Before')
  expect(stdout).not.toContain('pleach.db')
})
