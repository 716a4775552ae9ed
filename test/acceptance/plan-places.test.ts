import { join } from 'node:path'
import { expect, test } from 'vitest'
import { addTask, sandbox } from '../support/program.js'
import { newRepository, type Repository, repositoryAt } from '../support/repositories.js'
import { tempFolder } from '../support/workspace.js'

const FILES = { 'read me': 'Hello\n' }
const AGENT = 'ls > "task $PLEACH_CREATIVE"'

/** Runs a plan of two tasks there, of which the second waits for the first. */
async function expectPlanLands(repository: Repository, into = 'pleach/landed', env = {}) {
  const box = sandbox()
  const owner = await box.library()
  const first = await addTask(owner)
  const second = await addTask(owner, 'Then', { blocked_by: [first] })
  const start = repository.git('rev-parse', 'HEAD')
  const worktrees = repository.worktrees()

  const flags = ['--ready', '--drain', '--review', 'none', '--into', into]
  const { code, stdout, stderr } = await box.run(
    ['work', ...flags, '--check', 'test -f "read me"', '--', 'sh', '-c', AGENT],
    { cwd: repository.folder, env: { PLEACH_STORE: box.store, ...env } },
  )

  expect(code, stdout + stderr).toBe(0)
  expect(repository.mainLine(start, into)).toHaveLength(2)
  expect(repository.lines('show', `${into}:task ${second}`)).toContain(`task ${first}`)
  expect(repository.worktrees()).toEqual(worktrees)
}

function bareWithWorktree() {
  const bare = newRepository(tempFolder(), FILES).cloneTo(join(tempFolder(), 'app.git'), '--bare')
  const checkout = repositoryAt(join(tempFolder(), 'main'))
  bare.git('worktree', 'add', checkout.folder, 'main')
  return { bare, checkout }
}

test('a plan lands from a worktree of a bare repository', async () => {
  const { checkout } = bareWithWorktree()
  await expectPlanLands(checkout)

  expect(checkout.git('status', '--porcelain')).toBe('')
})

test('a plan lands from a bare repository on a branch that a worktree has', async () => {
  const { bare, checkout } = bareWithWorktree()
  await expectPlanLands(bare, 'main')

  expect(checkout.git('status', '--porcelain')).toBe('')
})

test('a plan lands in a submodule, and leaves the project around it alone', async () => {
  const project = newRepository(tempFolder(), { app: '' })
  const library = newRepository(tempFolder(), FILES)
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.folder, 'library')
  project.git('commit', '-m', 'Add the library')
  const refs = project.git('for-each-ref')
  const submodule = repositoryAt(join(project.folder, 'library'))
  await expectPlanLands(submodule)

  expect(submodule.git('rev-parse', '--show-toplevel')).toBe(submodule.folder)
  expect(project.git('status', '--porcelain')).toBe('')
  expect(project.git('for-each-ref')).toBe(refs)
})

test('a plan lands under a path with spaces and quotes', async () => {
  const home = join(tempFolder(), "Ada's home")
  const repository = newRepository(join(home, 'my $app (2)'), FILES)
  await expectPlanLands(repository, 'main', { HOME: home })

  expect(repository.git('status', '--porcelain')).toBe('')
})
