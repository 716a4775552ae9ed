import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { historyAt } from '../../src/adapters/services/git/history.js'
import { commit, git, gitProject } from '../support/git-project.js'

const PLAN = '- [ ] Build the cart\n- [ ] Take payments\n- [ ] Send receipts\n'

test('a commit is merged, apart, dropped or unknown', async () => {
  const { folder } = gitProject()
  const history = await historyAt(folder)
  const first = await history.head()
  git(folder, 'switch', '-qc', 'side')
  const dropped = commit(folder, { 'b.txt': 'two\n' })
  git(folder, 'commit', '-q', '--amend', '-m', 'Reworded')
  const apart = await history.head()
  git(folder, 'switch', '-q', 'main')

  const standings = [first, apart, dropped, '1'.repeat(40)].map((one) => history.standingOf(one))
  expect(await Promise.all(standings)).toEqual(['merged', 'apart', 'dropped', 'unknown'])
  expect(await history.forkPoint([apart, dropped])).toBe(first)
  expect(await history.rootCommit()).toBe(first)
})

test("a file's other names come from renames, in both directions, and not from a look-alike", async () => {
  const { folder } = gitProject()
  const history = await historyAt(folder)
  git(folder, 'switch', '-qc', 'side')
  commit(folder, { 'alike.md': PLAN })
  git(folder, 'switch', '-q', 'main')
  commit(folder, { 'one [1].md': PLAN })
  git(folder, 'mv', 'one [1].md', 'twö.md')
  commit(folder, {})
  git(folder, 'mv', 'twö.md', 'three.md')

  expect(await history.otherNames('one [1].md')).toEqual(['twö.md', 'three.md'])
  expect(await history.otherNames('three.md')).toEqual(['twö.md', 'one [1].md'])
  expect(await history.otherNames('alike.md')).toEqual([])
})

test('an earlier version is given byte for byte', async () => {
  const { folder } = gitProject()
  const bytes = Buffer.from(PLAN, 'utf16le').swap16()
  writeFileSync(join(folder, 'tasks.md'), bytes)
  const history = await historyAt(folder)

  expect(await history.bytesAt(commit(folder, {}), 'tasks.md')).toEqual(bytes)
  expect(await history.bytesAt('HEAD^', 'tasks.md')).toBeUndefined()
})
