// Takes one attempt from wherever it stands to its end, as a worker does after a restart.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { systemGit } from '../../src/adapters/services/git/index.js'

const [state, folder = '', task = ''] = process.argv.slice(2)
const name = { task: Number(task), attempt: 1, began: 1000 }
const repository = await systemGit(state).open({ folder, into: 'main' })
const worktree = await repository.worktree(name)
const writing = (file: string) => async () => {
  writeFileSync(join(worktree.path, file), task)
  return true
}

if (worktree.needsSetup) await worktree.setUp(writing('from-setup'))
await writing(`task-${task}`)()
const { commit } = await worktree.save('Work')
await worktree.check(writing('from-check'))

async function land() {
  const merge = await worktree.merge(commit, `Land ${task}`)
  if (merge.outcome === 'conflict') throw new Error('A conflict')
  await worktree.check(writing('from-check'), merge.commit)
  return repository.land(merge)
}

// A dead worker's git may land its own merge after ours was made.
const first = await land()
const landing = first.outcome === 'moved' ? await land() : first
if (landing.outcome !== 'landed') throw new Error(JSON.stringify(landing))
await repository.remove(name)
