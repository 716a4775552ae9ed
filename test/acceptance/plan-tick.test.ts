import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ADDS_FILE, plannedRepository } from '../support/planned-repository.js'
import { programServer, tokenFor } from '../support/server.js'
import { eventually } from '../support/workers.js'

const PLAN =
  '# Door\r\n\r\n- [ ] T1 Buy the paint\r\n- [ ] T2 Sand the door\r\n- [ ] T3 Hang it\r\n'
const TICK = ['--tick', '--review', 'none']
const ticked = (text: string) => text.replaceAll('[ ]', '[x]')

async function tiedRepository(plan: string | Buffer = PLAN) {
  const repo = await plannedRepository()
  const path = join(repo.box.folder, 'tasks.md')
  const commit = (text: string | Buffer) => {
    writeFileSync(path, text)
    repo.git('add', '-A')
    repo.git('commit', '-qm', 'Plan')
  }
  writeFileSync(path, plan)
  expect(await repo.run(['sync', 'tasks.md'])).toMatchObject({ code: 0 })
  commit(plan)

  const landed = (branch = 'pleach/landed') =>
    execFileSync('git', ['cat-file', 'blob', `${branch}:tasks.md`], { cwd: repo.box.folder })
  const { creatives } = await repo.owner.call('creative_list', {})
  const last = Math.max(...creatives.map(({ id }) => id))
  return { ...repo, last, path, commit, landed }
}

describe('pleach work --ready --tick', () => {
  it('ticks one box in each checked commit, after which a sync has nothing to do', async () => {
    const repo = await tiedRepository()
    const check = 'git rev-parse HEAD >> "$OUT/checked"'
    const worked = await repo.drain(ADDS_FILE, ...TICK, '--parallel', '3', '--check', check)
    expect(worked).toMatchObject({ code: 0 })

    const commits = repo.git('rev-list', '--first-parent', 'main..pleach/landed').split('\n')
    const ticks = commits.map((commit) => repo.landed(commit).toString().split('[x]').length - 1)
    expect(ticks).toEqual([3, 2, 1])
    expect(repo.read('checked').split('\n')).toEqual(expect.arrayContaining(commits))
    expect(repo.git('rev-list', '--merges', '--count', 'main..pleach/landed')).toBe('3')
    expect(repo.git('branch', '--list', 'pleach/task-*')).toBe('')
    expect(readFileSync(repo.path, 'utf8')).toBe(PLAN)

    repo.git('merge', '-q', 'pleach/landed')
    expect(readFileSync(repo.path, 'utf8')).toBe(ticked(PLAN))
    expect(await repo.run(['sync', '--check'])).toMatchObject({ code: 0 })
  })

  it('agrees with a sync that came before the merge', async () => {
    const repo = await tiedRepository()
    await repo.drain(ADDS_FILE, ...TICK)
    expect(await repo.run(['sync'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('pleach/landed changes tasks.md too'),
    })
    repo.git('commit', '-qam', 'Tick')
    repo.git('merge', '-q', '--no-edit', 'pleach/landed')

    expect(readFileSync(repo.path, 'utf8')).toBe(ticked(PLAN))
    expect(await repo.run(['sync', '--check'])).toMatchObject({ code: 0 })
  })

  it("finds a reworded line in the target's version, and lands without one that is gone", async () => {
    const repo = await tiedRepository()
    const edited = '# Door\n\n- [ ] T1 Sand the whole door\n- [ ] T2 Buy the paint\n'
    repo.commit(edited)
    const worked = await repo.drain(ADDS_FILE, ...TICK)

    expect(worked).toMatchObject({ code: 0 })
    expect(worked.stderr).toContain(
      `Task ${repo.last} lands without a tick. "tasks.md" has no line for it`,
    )
    expect(repo.landed().toString()).toBe(ticked(edited))
    expect(repo.landedFiles()).toContain(`task-${repo.last}`)
  })

  it('lands without a tick on a branch that lacks the file', async () => {
    const repo = await tiedRepository('- [ ] Paint\n')
    repo.git('branch', 'pleach/landed', 'HEAD~')
    const worked = await repo.drain(ADDS_FILE, ...TICK)

    expect(worked.stderr).toContain('pleach/landed has no file tasks.md')
    expect(repo.landedFiles()).toEqual(['README', `task-${repo.last}`])
  })

  it('gives the tick a commit of its own when the target has the work, and keeps UTF-16', async () => {
    const saved = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')
    const repo = await tiedRepository(saved('- [ ] Paint\n'))
    await repo.drain(ADDS_FILE, '--tick')
    const work = repo.git('rev-parse', '--branches=pleach/task-*')
    repo.git('branch', '-f', 'pleach/landed', work)
    await repo.run(['review', repo.last, '--approve'])

    expect(await repo.drain('true', ...TICK)).toMatchObject({ code: 0 })
    expect(repo.landed()).toEqual(saved('- [x] Paint\n'))
    expect(repo.git('rev-parse', 'pleach/landed~')).toBe(work)
  })

  it('pushes the tick to a remote, also after a kill while it was checked', async () => {
    const repo = await tiedRepository('- [ ] Paint\n')
    const remote = join(repo.out, 'remote.git')
    repo.git('clone', '-q', '--bare', '.', remote)
    repo.git('remote', 'add', 'origin', remote)
    const flags = [...TICK, '--remote', 'origin', '--lease', '1s']
    const check = `'if grep -qF "[x]" tasks.md; then touch "$OUT/ticked"; sleep 5; fi'`

    const worker = await repo.start(ADDS_FILE, `${flags.join(' ')} --check ${check}`)
    await repo.appears('ticked')
    worker.signal('SIGKILL')
    await eventually(async () =>
      expect(await repo.drain(ADDS_FILE, ...flags, '--check', 'true')).toMatchObject({ code: 0 }),
    )

    const inRemote = (...args: string[]) => repo.git('--git-dir', remote, ...args)
    expect(inRemote('show', 'pleach/landed:tasks.md')).toBe('- [x] Paint')
    expect(inRemote('rev-list', '--first-parent', '--count', 'main..pleach/landed')).toBe('1')
  })

  it('works through a server', async () => {
    const repo = await tiedRepository()
    await repo.owner.call('actor_add', { name: 'bot', kind: 'agent' })
    const { url } = await programServer(repo.store)
    const env = { PLEACH_URL: url, PLEACH_TOKEN: await tokenFor(repo.owner, 'bot') }
    const worker = await repo.start(ADDS_FILE, `${TICK.join(' ')} --drain`, env)

    expect(await worker.ended).toMatchObject({ code: 0 })
    expect(repo.landed().toString()).toBe(ticked(PLAN))
  })

  it('starts no agent if no file is tied', async () => {
    const repo = await plannedRepository()
    await repo.add('Paint')
    const refused = await repo.drain('touch "$OUT/ran"', ...TICK)

    expect(refused.stderr).toContain('Run pleach sync FILE')
    expect(repo.has('ran')).toBe(false)
  })
})
