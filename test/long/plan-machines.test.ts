import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { addTask, sandbox } from '../support/program.js'
import { newRepository } from '../support/repositories.js'
import { servedStore } from '../support/running-server.js'
import { tokenFor } from '../support/server.js'
import { tempFolder } from '../support/workspace.js'

const TASKS = 100

/** Two migrations with one number merge cleanly, and only the check of the merge finds them. */
const CHECK = `test -z "$(ls migrations | cut -d- -f1 | uniq -d)" && ! grep -q '^<<<<' CHANGES`

/** It notes what was done when it began. Some tasks add a migration, and some a line to one file. */
const AGENT = String.raw`
id=$PLEACH_CREATIVE
[ -e done/$id ] || { before=$(ls done); echo "$before" > done/$id; echo $id >> "$BEGUN"; }
case $((id % 20)) in
  1|2) rm -f migrations/*-$id; echo $id > migrations/$(($(ls migrations | cut -d- -f1 | sort -n | tail -1) + 1))-$id ;;
  11|12) lines=$(grep -v -e '^[<=>]' -e "^$id$" CHANGES); printf '%s\n' "$lines" $id > CHANGES ;;
esac`

test.skipIf(!POSTGRES)(
  'two workers with a clone each, one server and one bare remote finish 100 tasks',
  { timeout: 900_000 },
  async () => {
    const { owner, creative_id: top, start } = await servedStore(tempPostgresUrl())
    await owner.call('actor_add', { name: 'bot', kind: 'agent' })
    await owner.call('creative_share', { id: top, actor: 'bot', level: 'write' })
    const ids: number[] = []
    const blockersOf = new Map<number, number[]>()
    for (let at = 0; at < TASKS; at++) {
      const blocked_by = [ids[at - 8], at % 3 === 0 && ids[at - 5]].filter(Boolean)
      ids.push(await addTask(owner, `Task ${at + 1}`, { parent_id: top, blocked_by }))
      blockersOf.set(ids[at], blocked_by)
    }

    const files = { CHANGES: 'start\n', 'done/start': '', 'migrations/1-start': '' }
    const source = newRepository(tempFolder(), files)
    const first = source.git('rev-parse', 'HEAD')
    const remote = source.cloneTo(tempFolder(), '--bare')
    remote.git('config', 'core.logAllRefUpdates', 'true')
    const server = await start()
    const PLEACH_TOKEN = await tokenFor(owner, 'bot')

    const machines = await Promise.all(
      [1, 2].map(async () => {
        const box = sandbox()
        const clone = remote.cloneTo(box.folder)
        const BEGUN = join(tempFolder(), 'begun')
        const flags = '--ready --drain --parallel 2 --review none --rounds 10 --remote origin'
        const ended = await box.run(
          ['work', ...flags.split(' '), '--check', CHECK, '--', 'sh', '-c', AGENT],
          { env: { ...server.env, PLEACH_TOKEN, BEGUN } },
        )
        expect(ended.code, ended.stdout + ended.stderr).toBe(0)
        return { clone, begun: readFileSync(BEGUN, 'utf8').trim().split('\n').map(Number) }
      }),
    )

    const begun = machines.flatMap((machine) => machine.begun)
    expect(begun.toSorted((a, b) => a - b)).toEqual(ids)
    for (const { clone } of machines) {
      expect(clone.git('status', '--porcelain')).toBe('')
      expect(clone.git('rev-parse', 'HEAD')).toBe(first)
      expect(clone.worktrees()).toHaveLength(1)
    }
    expect(remote.lines('branch', '--format=%(refname:short)')).toEqual(['main', 'pleach/landed'])

    const line = remote.mainLine(first, 'pleach/landed')
    const moves = remote.lines('reflog', '--format=%H', 'pleach/landed').toReversed()
    expect(moves.filter((commit) => commit !== first)).toEqual(line)

    const result = remote.cloneTo(tempFolder())
    const landed: number[] = []
    for (const commit of line) {
      result.git('checkout', commit)
      expect(spawnSync('sh', ['-c', CHECK], { cwd: result.folder }).status, commit).toBe(0)
      const added = result.lines('diff', '--name-only', 'HEAD^', 'HEAD', '--', 'done')
      expect(added).toHaveLength(1)

      const id = Number(added[0].replace('done/', ''))
      const seen = readFileSync(join(result.folder, added[0]), 'utf8').split('\n').map(Number)
      expect(seen).toEqual(expect.arrayContaining(blockersOf.get(id) ?? []))
      expect((await owner.call('attempt_list', { under: id })).attempts).toMatchObject([
        { stage: 'landed', landed_commit: commit },
      ])
      landed.push(id)
    }
    expect(landed.toSorted((a, b) => a - b)).toEqual(ids)
    expect(result.lines('ls-files', 'migrations')).toHaveLength(1 + TASKS / 10)
    expect(result.lines('show', 'HEAD:CHANGES')).toHaveLength(1 + TASKS / 10)
    expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
  },
)
