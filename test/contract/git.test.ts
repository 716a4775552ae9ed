import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readdirSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { describe, expect, it, vi } from 'vitest'
import {
  commit,
  git,
  gitProject,
  init,
  landed,
  merged,
  named,
  read,
  worked,
  write,
} from '../support/git-project.js'

const LANDED = { outcome: 'landed' }
const paths = ({ files }: { files: readonly { path: string }[] }) => files.map(({ path }) => path)
const filesAt = (folder: string, ref: string) =>
  git(folder, 'ls-tree', '-r', '--name-only', ref).split('\n')
const why = (outcome: string, words: string) => ({ outcome, why: expect.stringContaining(words) })

describe('opening a repository', () => {
  it('refuses what it cannot work in, and says why', async () => {
    const { root, folder, open } = gitProject()
    await expect(open({ folder: root })).rejects.toThrow('not in a git repository')
    git(root, 'init', '-q', 'empty')
    await expect(open({ folder: join(root, 'empty') })).rejects.toThrow('has no commit')
    for (const into of ['', '-f', 'a b', 'a..b', 'HEAD', 'pleach', '@{-1}'])
      await expect(open({ into })).rejects.toThrow('Give --into')
    await expect(open({ into: 'main/sub' })).rejects.toThrow("'refs/heads/main' exists")
    await expect(open({ remote: 'origin' })).rejects.toThrow('no remote "origin"')
    expect(git(folder, 'branch')).toBe('* main')

    vi.stubEnv('PATH', root)
    await expect(open()).rejects.toThrow('Install it')
  })

  it('has one place from any folder or worktree, and another for another target', async () => {
    const { root, folder, open } = gitProject()
    write(folder, { 'sub/file': '', 'a.txt': 'edited' })
    git(folder, 'worktree', 'add', '-q', join(root, 'linked'))
    const { place, notes } = await open()

    expect(notes).toContainEqual(expect.stringContaining('uncommitted edits'))
    expect((await open({ folder: join(folder, 'sub') })).place).toBe(place)
    expect((await open({ folder: join(root, 'linked') })).place).toBe(place)
    expect((await open({ into: 'main' })).place).not.toBe(place)
  })

  it('lands from a bare repository with worktrees, and in a submodule', async () => {
    const { root, folder, open } = gitProject()
    git(root, 'clone', '-q', '--bare', folder, 'bare.git')
    git(join(root, 'bare.git'), 'worktree', 'add', '-q', '../main', 'main')
    git(init(join(root, 'outer'), { x: '' }), 'submodule', 'add', '-q', folder, 'inner')

    for (const [task, start, checkout] of [
      [1, 'bare.git', 'main'],
      [2, 'main', 'main'],
      [3, 'outer/inner', 'outer/inner'],
    ] as const) {
      const repository = await open({ folder: join(root, start), into: 'main' })
      expect(await landed(repository, task, { new: `${task}` })).toEqual(LANDED)
      expect(read(join(root, checkout), 'new')).toBe(`${task}`)
      expect(git(join(root, checkout), 'status', '--porcelain')).toBe('')
    }
  })

  it("is not led astray by the user's settings, hooks or variables", async () => {
    const { root, folder, open } = gitProject()
    git(folder, 'sparse-checkout', 'set', '--no-cone', '/a.txt')
    const hooks = ['pre-commit', 'post-checkout', 'reference-transaction', 'pre-merge-commit']
    write(root, {
      ...Object.fromEntries(hooks.map((hook) => [`hooks/${hook}`, '#!/bin/sh\nexit 1'])),
      gitconfig: `[core]\nhooksPath=${root}/hooks\nautocrlf=true\nsafecrlf=true
        [commit]\ngpgSign=true\n[merge]\nff=only\nverifySignatures=true\n[color]\nui=always
        [diff]\nexternal=false\nnoprefix=true\n[status]\nshowUntrackedFiles=no
        [user]\nuseConfigOnly=true\n[branch "main"]\nmergeOptions=--squash`,
    })
    vi.stubEnv('GIT_DIR', join(root, 'nowhere'))
    vi.stubEnv('GIT_INDEX_FILE', join(folder, '.git', 'index'))

    const repository = await open({ into: 'main' })
    const work = await worked(repository, 1, { 'b.txt': 'two\n' })
    expect(existsSync(join(work.worktree.path, '.gitignore'))).toBe(true)
    expect(work.files).toMatchObject([{ patch: expect.stringContaining('+++ b/b.txt\n@@') }])
    const merge = await merged(work)
    expect(await repository.land(merge)).toEqual(LANDED)
    expect(await repository.head()).toBe(merge.commit)
  })
})

describe('saving work', () => {
  it('gives the change by file, and the same commit when asked again', async () => {
    const { folder, open } = gitProject()
    const base = commit(folder, { gone: 'x\n', link: 'y\n', old: 'a\nb\nc\n' })
    const worktree = await (await open()).worktree(named(1))
    expect(await worktree.save('None')).toMatchObject({ commit: base, base, changed: false })

    const at = (path: string) => join(worktree.path, path)
    for (const path of ['gone', 'link']) rmSync(at(path))
    symlinkSync('a.txt', at('link'))
    renameSync(at('old'), at('renamed'))
    write(worktree.path, { 'a.txt': '1\n2\n', bin: '\0', 'ü "*\n': 'diff --git z\n', 'x.env': '' })
    const saved = await worktree.save('$(Work)')

    expect(saved.files).toMatchObject([
      { path: 'a.txt', status: 'modified', added: 2, removed: 1 },
      { path: 'bin', isBinary: true },
      { path: 'gone', status: 'deleted' },
      { path: 'link', status: 'modified' },
      { path: 'renamed', status: 'renamed', from: 'old' },
      { path: 'ü "*\n', added: 1, patch: expect.stringMatching(/\+diff --git z\n$/) },
    ])
    expect(saved.files[0]?.patch).toMatch(/\+2\n$/)
    expect(await worktree.save('Again')).toEqual(saved)
  })

  it('leaves out what the setup and the check wrote, until the agent changes it', async () => {
    const repository = await gitProject().open()
    const worktree = await repository.worktree(named(1))
    const { path } = worktree
    await worktree.setUp(async () => {
      write(path, { 'deps/x': '1', 'deps/y': '1', 'a.txt': 'set up\n' })
      return true
    })
    expect((await repository.worktree(named(1))).needsSetup).toBe(false)
    expect((await worktree.save('None')).changed).toBe(false)

    write(path, { 'deps/y': 'mine', b: 'mine' })
    git(path, 'add', 'deps')
    const saved = await worktree.save('Work')
    expect(paths(saved)).toEqual(['b', 'deps/y'])

    await worktree.check(async () => write(path, { report: '', b: 'spoilt', 'deps/x': '2' }))
    expect(await worktree.save('Again')).toEqual(saved)
    await merged({ worktree, ...saved })
    await worktree.check(async () => write(path, { b: 'spoilt' }))
    const seen = await worktree.check(async () =>
      ['a.txt', 'deps/x', 'b'].map((f) => read(path, f)),
    )
    expect(seen).toEqual(['set up\n', '2', 'mine'])
  })

  it('follows an agent to another branch, and keeps the commits that it left behind', async () => {
    const { folder, open } = gitProject()
    const repository = await open()
    const { worktree, commit: first, base } = await worked(repository, 1, { first: '1' })
    git(worktree.path, 'switch', '-qc', 'mine', base)
    commit(worktree.path, { second: '2' })
    write(worktree.path, { third: '3' })

    const saved = await worktree.save('Work')
    expect(paths(saved)).toEqual(['second', 'third'])
    expect(git(folder, 'rev-parse', worktree.branch)).toBe(saved.commit)
    expect(git(folder, 'branch', '--contains', first)).toContain('-kept-')
  })

  it('saves half a rebase and its markers, and says that they must not land', async () => {
    const { folder, open } = gitProject()
    const { worktree } = await worked(await open(), 1, { 'a.txt': 'mine\n' })
    const last = commit(worktree.path, { later: '' })
    commit(folder, { 'a.txt': 'theirs\n' })
    expect(() => git(worktree.path, 'rebase', 'main')).toThrow('could not apply')

    expect((await worktree.save('Work')).fault).toMatch(/markers are left in a.txt[^]*rebase/)
    expect(git(folder, 'branch', '--contains', last)).toContain('-kept-')
    write(worktree.path, { '.gitattributes': 'a.txt conflict-marker-size=32' })
    expect((await worktree.save('Work')).fault).toBeUndefined()
  })

  it('commits the files of nested repositories, even with its own .git gone', async () => {
    const worktree = await (await gitProject().open()).worktree(named(1))
    init(join(worktree.path, 'added'), { x: '1' })
    commit(worktree.path, {})
    init(join(worktree.path, 'loose'), { y: '2' })
    rmSync(join(worktree.path, '.git'))

    expect(paths(await worktree.save('Work'))).toEqual(['added/x', 'loose/y'])
  })

  it('keeps work in a submodule, and lets no pointer to it land', async () => {
    const { root, folder, open } = gitProject()
    git(folder, 'submodule', 'add', '-q', init(join(root, 'lib'), { code: 'old' }), 'lib')
    commit(folder, {})
    const repository = await open()
    const worktree = await repository.worktree(named(1))
    await worktree.setUp(async () => (write(worktree.path, { 'lib/built': '' }), true))
    await worktree.check(async () => write(worktree.path, { 'lib/code': 'spoilt', 'lib/log': '' }))
    expect(read(worktree.path, 'lib/code')).toBe('old')
    expect((await worktree.save('None')).changed).toBe(false)

    write(worktree.path, { 'lib/code': 'new' })
    expect((await worktree.save('Work')).fault).toContain('submodule lib')
    const [, kept = ''] = await repository.remove(named(1))
    expect(git(folder, 'show', `${kept}:code`)).toBe('new')
    expect(filesAt(folder, kept)).toEqual(['code'])
  })

  it('removes a worktree only once its work is on a branch', async () => {
    const { folder, state, open } = gitProject()
    const repository = await open()
    const { path, branch } = await repository.worktree(named(1))
    write(path, { unsaved: 'work' })
    await landed(repository, 2, { b: '' })
    const seen = await repository.throwaway(await repository.head(), async (at) => readdirSync(at))
    expect(seen).toContain('b')
    expect(path.startsWith(state)).toBe(true)
    expect(await repository.leftovers()).toEqual([named(1), named(2)])

    expect(await repository.remove(named(1))).toEqual([branch])
    expect(await repository.remove(named(2))).toEqual([])
    expect(git(folder, 'show', `${branch}:unsaved`)).toBe('work')
    expect(git(folder, 'worktree', 'list').split('\n')).toHaveLength(1)
    expect(await repository.leftovers()).toEqual([])
  })
})

describe('landing', () => {
  it('moves the target only from where the merge found it', async () => {
    const { folder, open } = gitProject()
    const repository = await open()
    const work = await worked(repository, 1, { b: '' })
    const stale = await merged(work)
    await landed(repository, 2, { c: '' })
    expect(await repository.land(stale)).toEqual({ outcome: 'moved' })
    expect(await repository.holds(stale.commit)).toBe(false)

    const merge = await merged(work)
    expect([await repository.land(merge), await repository.land(merge)]).toEqual([LANDED, LANDED])
    expect(git(folder, 'rev-parse', 'pleach/landed^@')).toBe(`${merge.onto}\n${work.commit}`)
    expect(await merged(work)).toEqual(merge)
    expect(readdirSync(folder)).toEqual(['.git', '.gitignore', 'a.txt'])
  })

  it("keeps a person's edits of a merge on a branch, and out of the check", async () => {
    const { folder, open } = gitProject()
    const repository = await open()
    const work = await worked(repository, 1, { b: 'work' })
    const { path } = work.worktree
    const merge = await merged(work)
    write(path, { b: 'early' })
    const seen = await work.worktree.check(async () => {
      write(path, { report: '' })
      return read(path, 'b')
    })
    expect(seen).toBe('work')

    write(path, { b: 'late', c: '' })
    expect(await repository.land(merge)).toEqual(LANDED)
    const kept = await repository.remove(named(1))
    const held = kept.map((ref) => [
      git(folder, 'show', `${ref}:b`),
      ...filesAt(folder, ref).slice(3),
    ])
    expect(held.map(String).toSorted()).toEqual(['early', 'late,c'])
    expect(await repository.head()).toBe(merge.commit)
  })

  it('hands back a conflict that editing the files resolves', async () => {
    const repository = await gitProject().open()
    const { worktree, commit: first } = await worked(repository, 1, { 'a.txt': 'mine\n' })
    await landed(repository, 2, { 'a.txt': 'theirs\n', b: '' })
    expect(await worktree.merge(first, 'Land')).toEqual({ outcome: 'conflict', files: ['a.txt'] })

    const caughtUp = { base: await repository.head(), conflicts: ['a.txt'] }
    expect([await worktree.catchUp(), await worktree.catchUp()]).toEqual([caughtUp, caughtUp])
    expect(read(worktree.path, 'a.txt')).toMatch(/^<{7} HEAD\nmine\n={7}\ntheirs\n>{7} \w+\n$/)
    expect((await worktree.save('Not yet')).fault).toContain('a.txt')

    write(worktree.path, { 'a.txt': 'both\n' })
    const saved = await worktree.save('Resolved')
    expect(saved).toMatchObject({ base: caughtUp.base, fault: undefined, files: [{ added: 1 }] })
    expect(await repository.land(await merged({ worktree, ...saved }))).toEqual(LANDED)
  })

  it("waits while it would overwrite a file of the user's, or upset a bisect", async () => {
    const { folder, open } = gitProject()
    commit(folder, { other: '' })
    const repository = await open({ into: 'main' })
    const files = { 'a.txt': 'new\n', '.gitignore': '', 'x.env': 'new' }
    const merge = await merged(await worked(repository, 1, files))

    for (const path of ['a.txt', 'x.env']) {
      write(folder, { [path]: 'mine' })
      expect(await repository.land(merge)).toEqual(why('blocked', path))
      expect(read(folder, path)).toBe('mine')
      git(folder, 'stash', '--all')
    }
    git(folder, 'bisect', 'start')
    git(folder, 'switch', '-q', '--detach')
    expect(await repository.land(merge)).toEqual(why('blocked', 'bisect'))
    git(folder, 'bisect', 'reset')

    write(folder, { other: 'mine' })
    expect(await repository.land(merge)).toEqual(LANDED)
    expect(git(folder, 'status', '--porcelain')).toBe('M other')
  })

  it('shares work through a remote, and tells a race from a refusal and an outage', async () => {
    const { root, folder, open } = gitProject()
    const bare = join(root, 'remote.git')
    git(root, 'clone', '-q', '--bare', folder, bare)
    git(root, 'clone', '-q', `file://${bare}`, 'second')
    git(folder, 'remote', 'add', 'origin', '../remote.git')
    const one = await open({ remote: 'origin' })
    const two = await open({ remote: 'origin', folder: join(root, 'second') })
    expect(two.place).toBe(one.place)

    const { commit: submitted } = await worked(one, 1, { b: '' })
    const work = { worktree: await two.worktree(named(1), submitted), commit: submitted }
    const stale = await merged(work)
    await landed(one, 2, { c: '' })
    expect(await two.land(stale)).toEqual({ outcome: 'moved' })

    const merge = await merged(work)
    write(bare, { 'hooks/pre-receive': '#!/bin/sh\necho protected; exit 1' })
    expect(await two.land(merge)).toEqual(why('rejected', 'protected'))
    rmSync(join(bare, 'hooks/pre-receive'))
    renameSync(bare, `${bare}.away`)
    expect(await two.land(merge)).toEqual(why('unreachable', 'origin'))
    await expect(two.head()).rejects.toMatchObject({ code: 'unavailable' })
    renameSync(`${bare}.away`, bare)

    expect(await two.land(merge)).toEqual(LANDED)
    expect([await two.remove(named(1)), await one.remove(named(1))]).toEqual([[], []])
    expect(await one.holds(merge.commit)).toBe(true)
    expect(git(bare, 'branch', '--list', 'pleach/task-1-*')).toBe('')
  })

  it('lands each of eight lanes of two workers once', async () => {
    const { folder, open } = gitProject()
    const workers = await Promise.all([open(), open()])
    const lanes = workers.flatMap((repository, worker) =>
      [1, 3, 5, 7].map(async (lane) => {
        const task = lane + worker
        const work = await worked(repository, task, { [`task-${task}`]: '' })
        while ((await repository.land(await merged(work))).outcome === 'moved');
        return repository.remove(named(task))
      }),
    )

    expect((await Promise.all(lanes)).flat()).toEqual([])
    expect(git(folder, 'rev-list', '--first-parent', '--count', 'pleach/landed')).toBe('9')
    expect(filesAt(folder, 'pleach/landed')).toHaveLength(10)
  })
})

describe('after a kill', () => {
  it('clears the locks that a dead git left', async () => {
    const { folder, open } = gitProject()
    const repository = await open()
    const { path, branch } = await repository.worktree(named(1))
    write(git(path, 'rev-parse', '--absolute-git-dir'), { 'index.lock': '', 'HEAD.lock': '' })
    const heads = join(folder, '.git/refs/heads')
    write(heads, { [`${branch}.lock`]: '', 'pleach/landed.lock': '' })
    utimesSync(join(heads, 'pleach/landed.lock'), 0, 0)

    expect(await landed(repository, 1, { b: '' })).toEqual(LANDED)
  })

  it('lands once, whichever git command outlives the worker', { timeout: 240_000 }, () => {
    const { root, folder, state } = gitProject()
    const lander = join(root, 'lander.mjs')
    const entryPoints = [join(import.meta.dirname, '../support/git-lander.ts')]
    buildSync({ entryPoints, outfile: lander, bundle: true, platform: 'node', format: 'esm' })
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
    // Only those that write are counted. The fatal one starts late, to meet the restart.
    write(root, {
      'bin/git': `#!/bin/sh
        case " $* " in *" add "*|*" checkout "*|*" commit "*|*" merge "*|*" update-ref "*)
          echo >> "$COUNT"
          if [ $(wc -l < "$COUNT") = "$FATAL" ]; then sleep 0.1; kill -9 $PPID; sleep 0.4; fi
        esac
        exec "${real}" "$@"`,
    })
    write(folder, { 'a.txt': 'my edit' })

    let task = 0
    for (let wasKilled = true; wasKilled;) {
      const args = [lander, state, folder, `${++task}`]
      const PATH = `${root}/bin:${process.env.PATH}`
      const env = { ...process.env, PATH, COUNT: join(root, `count-${task}`), FATAL: `${task}` }
      wasKilled = spawnSync(process.execPath, args, { env }).signal === 'SIGKILL'
      execFileSync(process.execPath, args)

      expect(git(folder, 'rev-list', '--first-parent', '--count', 'main')).toBe(`${task + 1}`)
      expect(filesAt(folder, 'main')).toHaveLength(task + 2)
      expect(git(folder, 'status', '--porcelain')).toBe('M a.txt')
      expect(git(folder, 'branch')).toBe('* main')
    }
    expect(task).toBeGreaterThan(8)
  })
})
