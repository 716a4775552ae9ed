import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { workOnPlan } from '../../src/adapters/frontends/worker/plan/run-plan.js'
import { systemGit } from '../../src/adapters/services/git/index.js'
import { ADDS_FILE, plannedRepository } from '../support/planned-repository.js'
import { sandbox } from '../support/program.js'
import { script, whenRun } from '../support/scripts.js'
import { programServer, tokenFor } from '../support/server.js'
import { isRunning, until } from '../support/workers.js'

const NO_REVIEW = ['--review', 'none']

/** An agent that leaves a file, says that it has, and then waits to be let go. */
const WAITS = `echo draft > draft; echo $$ > "$OUT/pid"; mv "$OUT/pid" "$OUT/up"
  ${until('[ -f "$OUT/go" ]')}`

test('a plan lands in order, as one checked commit for each task, and the checkout stays', async () => {
  const { add, drain, git, landedFiles, worktrees, read, owner } = await plannedRepository()
  const first = await add('First $(touch hit) `touch hit`')
  const second = await add('Second')
  const last = await add('Last', { blocked_by: [first, second] })

  const agent = `test -f ready && cat > "$OUT/prompt-$PLEACH_CREATIVE" && ls > "$OUT/saw-$PLEACH_CREATIVE"
    ${ADDS_FILE}; echo "I am $PLEACH_AS"`
  const lines = ['--setup', 'touch ready', '--check', 'test -f ready && touch built']
  const { code, stdout } = await drain(agent, ...NO_REVIEW, ...lines, '--parallel', '2', '--json')

  expect(JSON.parse(stdout)).toMatchObject({ agent: 'worker', end: 'drained', landed_count: 3 })
  expect(code).toBe(0)
  expect(landedFiles()).toEqual(['README', `task-${first}`, `task-${second}`, `task-${last}`])
  expect(git('rev-list', '--first-parent', '--count', 'main..pleach/landed')).toBe('3')
  expect(read(`saw-${last}`)).toContain(`task-${first}\ntask-${second}`)
  expect(read(`prompt-${last}`)).toContain('I am worker')
  expect([git('status', '--short'), worktrees()]).toEqual(['', 0])
  expect(await owner.call('creative_ready', {})).toMatchObject({ creatives: [] })
})

describe('what a program says that it used', () => {
  const saying = (json: string) => `${ADDS_FILE}; printf '${json}' > "$PLEACH_USAGE_FILE"`

  test('is counted, also for a run that fails, and its file is removed', async () => {
    const { add, drain, owner, read } = await plannedRepository()
    const id = await add('Task')
    // With the mark that some Windows tools put first.
    const agent = `${saying('\\357\\273\\277{"cost_usd": 0.25, "input_tokens": 900}\\r\\n')}
      [ -f "$OUT/file" ] || { echo "$PLEACH_USAGE_FILE" > "$OUT/file"; exit 1; }`
    expect((await drain(agent, ...NO_REVIEW)).stdout).toContain('Cost: $0.50')
    expect((await owner.call('creative_detail', { id })).cost).toMatchObject({
      usd: 0.5,
      input_tokens: 1800,
    })
    expect(existsSync(read('file'))).toBe(false)
  })

  test.each(['0.25', '{"cost": 0.25}', '{"cost_usd": "0.25"}', '{"cost_usd": -1}', '{"cost_usd'])(
    'is not guessed from %s',
    async (json) => {
      const { add, drain, owner } = await plannedRepository()
      const id = await add('Task')
      expect((await drain(saying(json), ...NO_REVIEW)).code).toBe(0)
      expect((await owner.call('attempt_log', { id })).text).toContain('cost is not counted')
      const { cost } = await owner.call('creative_detail', { id })
      expect([cost.usd, cost.unreported_by]).toEqual([undefined, ['worker']])
    },
  )
})

test('a worker that waits for tasks wakes a sleeping run', async () => {
  const { owner, run, start } = await plannedRepository()
  await owner.call('apply', { files: [script('nap', "await ctx.sleep('2s')")] })
  const started = await run(['run', 'nap', '--no-wait', '--json'])
  await start('true')
  expect(await whenRun(owner, JSON.parse(started.stdout).run, 'succeeded')).toBeDefined()
})

describe('before any agent starts', () => {
  test.each([
    [['--check', 'echo Broken; false'], /check "echo Broken; false" already fails.*\nBroken/],
    [['--setup', 'exit 3'], /setup "exit 3" already fails[^]*code 3/],
    [['--review', 'nobody'], /nobody/],
    [['--review', 'worker'], /cannot review its own work/],
    [['--under', '99'], /99/],
    [['--tags', 'fronted'], /No task has the tag "fronted"/],
    [['--check', ' '], /must hold a command/],
  ])('%j is refused', async (flags, message) => {
    const { add, drain, has, worktrees } = await plannedRepository()
    await add('Task')
    const { code, stderr } = await drain('touch "$OUT/ran"', ...flags)
    expect(stderr).toMatch(message)
    expect([code > 1, has('ran'), worktrees()]).toEqual([true, false, 0])
  })

  test.each([
    ['work --ready -- cat', /git repository/],
    ['work --ready -- no-such-program', /no program "no-such-program"/],
    ['work --as bot --max-cost 5 -- cat', /--max-cost is for working on a plan. Add --ready/],
  ])('%s is refused, and makes no store', async (line, message) => {
    const box = sandbox()
    expect((await box.run(line)).stderr).toMatch(message)
    expect((await box.shell('ls -A')).stdout).toBe('')
  })
})

test('a failed check goes back to the agent, and after the last round the work is kept', async () => {
  const { add, drain, read, git, attempt, worktrees } = await plannedRepository()
  const id = await add('Task')
  const check = 'if [ -f bad ]; then echo "bad: $((6 * 7))"; false; fi'
  const flags = ['--check', check, '--rounds', '2']
  const { code, stderr } = await drain('cat > "$OUT/prompt"; echo x >> bad', ...flags)

  expect(read('prompt')).toContain('bad: 42')
  expect(await attempt(id)).toMatchObject({ stage: 'failed', round: 2 })
  const [, branch = ''] = /is kept on (\S+)\./.exec(stderr) ?? []
  expect([code, git('show', `${branch}:bad`), worktrees()]).toEqual([8, 'x\nx', 0])
})

test('the log and the report of an attempt hold no secret, and take any bytes', async () => {
  const { add, run, owner, attempt } = await plannedRepository()
  const id = await add('Task')
  const leak = String.raw`printf 'key %s \0\377\n' "$MY_API_KEY"`
  const flags = ['--check', leak, ...NO_REVIEW, '--', 'sh', '-c', `${ADDS_FILE}; ${leak}`]
  await run(['work', '--ready', '--drain', ...flags], { MY_API_KEY: 'sk-0123456789abcdef' })

  const kept = JSON.stringify([await attempt(id), await owner.call('attempt_log', { id })])
  expect(kept).toContain('"stage":"landed"')
  expect(kept).toContain('key ')
  expect(kept).not.toContain('0123456789abcdef')
})

test('work waits for a person, and lands once they have approved it', async () => {
  const { add, drain, owner, attempt, landedFiles } = await plannedRepository()
  const id = await add('Task')
  expect((await drain(ADDS_FILE)).code).toBe(6)
  expect(landedFiles()).toEqual(['README'])

  const { commit } = await attempt(id)
  await owner.call('attempt_review', { id, commit, verdict: 'approve' })
  expect((await drain('false')).code).toBe(0)
  expect(landedFiles()).toEqual(['README', `task-${id}`])
})

test('an agent that asks is started again with the answer, in the same round', async () => {
  const { add, drain, run, attempt, landedFiles } = await plannedRepository()
  const id = await add('Task')
  const agent = `if grep -q Postgres; then touch final; else touch draft; pleach ask "Which one?"; fi`
  expect((await drain(agent, ...NO_REVIEW)).code).toBe(6)
  await run(['answer', id, 'Postgres'])
  expect((await drain(agent, ...NO_REVIEW)).code).toBe(0)
  expect(await attempt(id)).toMatchObject({ round: 1 })
  expect(landedFiles()).toEqual(['README', 'draft', 'final'])
})

test('a setup that stops working pauses the worker, and fails no task', async () => {
  const { add, drain, attempt, has } = await plannedRepository()
  const id = await add('Task')
  const { code, stderr } = await drain('touch "$OUT/ran"', '--setup', 'mkdir "$OUT/once"')
  expect(stderr).toContain('The setup fails in a new worktree')
  expect([code, has('ran')]).toEqual([6, false])
  expect(await attempt(id)).toMatchObject({ stage: 'working', round: 1 })
})

test('the worktree of an attempt that ended with no worker at it is removed at the next start', async () => {
  const { add, drain, owner, attempt, worktrees } = await plannedRepository()
  const id = await add('Nothing to do')
  await drain('true')
  expect(worktrees()).toBe(1)
  await owner.call('attempt_review', { id, commit: (await attempt(id)).commit, verdict: 'approve' })
  expect([(await drain('false')).code, worktrees()]).toEqual([0, 0])
})

test('a conflict goes back to the agent, with the target merged in', async () => {
  const { add, drain, git } = await plannedRepository()
  const ids = [await add('One'), await add('Two')]
  const agent = `if grep -q 'in conflict: "README"'; then grep '^[0-9]' README | sort > new; mv new README
    else echo $PLEACH_CREATIVE > README; touch "$OUT/up-$PLEACH_CREATIVE"
    ${until('set -- "$OUT"/up-*; [ $# = 2 ]')}; fi`
  expect((await drain(agent, ...NO_REVIEW, '--parallel', '2')).code).toBe(0)
  expect(git('show', 'pleach/landed:README')).toBe(ids.join('\n'))
})

test('a merge is checked only if the target has moved, and set up again before it is blamed', async () => {
  const { add, drain, read, attempt } = await plannedRepository()
  const ids = [await add('One'), await add('Two')]
  const agent = `${ADDS_FILE}; touch "$OUT/up-$PLEACH_CREATIVE"
    ${until('set -- "$OUT"/up-*; [ $# = 2 ]')}; ls task-* > installed.tmp`
  const setup =
    'echo "*.tmp" > "$(git rev-parse --git-common-dir)/info/exclude"; ls task-* > installed.tmp; true'
  const check =
    'ls task-* | cmp -s - installed.tmp; code=$?; echo $code >> "$OUT/checks"; exit $code'
  await drain(agent, ...NO_REVIEW, '--parallel', '2', '--setup', setup, '--check', check)

  // The target, each task's work, and the second merge twice.
  expect(read('checks').split('\n').sort()).toEqual(['0', '0', '0', '0', '1'])
  for (const id of ids) expect(await attempt(id)).toMatchObject({ stage: 'landed', round: 1 })
})

test('landing waits for an edit in the checkout, says why, and goes on when it is gone', async () => {
  const { add, drain, start, git, box } = await plannedRepository()
  await add('Task')
  writeFileSync(join(box.folder, 'README'), 'Mine\n')
  const stuck = await drain('echo Theirs > README', ...NO_REVIEW, '--into', 'main')
  expect(stuck).toMatchObject({ code: 6, stderr: expect.stringMatching(/Landing is paused/) })
  expect(git('diff')).toContain('+Mine')

  const worker = await start('false', '--into main')
  await worker.says('Landing is paused')
  git('checkout', 'README')
  await worker.says('Task: landed')
  expect([git('show', 'main:README'), git('status', '--short')]).toEqual(['Theirs', ''])
})

test('a task that is put on hold stops its agent, whose work is kept on a branch', async () => {
  const { add, start, appears, read, owner, git } = await plannedRepository()
  const id = await add('Task')
  const worker = await start(WAITS, '--drain')
  await appears('up')
  await owner.call('creative_update_service', { id, hold: 'Not now' })

  expect((await worker.ended).code).toBe(6)
  expect(isRunning(Number(read('up')))).toBe(false)
  const [, branch] = /is kept on (\S+)\./.exec(read('worker-1.log')) ?? []
  expect(git('show', `${branch}:draft`)).toBe('draft')
})

describe('a signal', () => {
  test('lets the agent end, and begins nothing more', async () => {
    const { add, start, appears, write, attempt, owner } = await plannedRepository()
    const [first, second] = [await add('One'), await add('Two')]
    const worker = await start(WAITS, '--check true')
    await appears('up')
    worker.signal('SIGINT')
    await worker.says('A second signal')
    write('go')

    expect((await worker.ended).code).toBe(0)
    expect(await attempt(first)).toMatchObject({ stage: 'checking', changed: true })
    expect(await owner.call('creative_ready', {})).toMatchObject({ creatives: [{ id: second }] })
  })

  test('twice ends the agent, and the next worker goes on with its work in the same round', async () => {
    const { add, start, drain, appears, attempt, landedFiles } = await plannedRepository()
    const id = await add('Task')
    const worker = await start(WAITS, '--review none --lease 1d')
    await appears('up')
    worker.signal('SIGTERM')
    await worker.says('A second signal')
    worker.signal('SIGTERM')
    await worker.ended

    await drain('true', ...NO_REVIEW)
    expect(await attempt(id)).toMatchObject({ stage: 'landed', round: 1 })
    expect(landedFiles()).toEqual(['README', 'draft'])
  })
})

describe('a worker that is frozen', () => {
  test('goes on with its own agent if nobody took over', async () => {
    const { add, start, appears, write, read } = await plannedRepository()
    await add('Task')
    const flags = '--review none --lease 1s --parallel 2 --drain'
    const worker = await start(`echo run >> "$OUT/runs"; ${WAITS}`, flags)
    await appears('up')
    worker.signal('SIGSTOP')
    // Longer than the lease.
    await sleep(1200)
    worker.signal('SIGCONT')
    write('go')
    expect([(await worker.ended).code, read('runs')]).toEqual([0, 'run'])
  })

  test('leaves the worktree and the target to the one that took over', async () => {
    const { add, start, appears, write, read, git, landedFiles } = await plannedRepository()
    await add('Task')
    const frozen = await start(`${WAITS}; touch late`, '--review none --lease 1s')
    await appears('up')
    frozen.signal('SIGSTOP')

    const agent = `touch scratch "$OUT/took"; ${until('[ -f "$OUT/go" ]')}; rm scratch`
    const taker = await start(agent, '--review none --drain')
    await appears('took')
    if (process.platform === 'linux') expect(isRunning(Number(read('up')))).toBe(false)
    frozen.signal('SIGCONT')
    await frozen.says('taken it over')
    frozen.signal('SIGTERM')
    await frozen.ended
    write('go')

    expect((await taker.ended).code).toBe(0)
    expect(landedFiles()).toEqual(['README', 'draft'])
    expect(git('log', '--format=', '--name-only', 'pleach/landed')).not.toContain('scratch')
  })
})

describe('with a script in the place of a client', () => {
  const result = (fields: string) =>
    `echo '{"type":"system","subtype":"init","session_id":"one"}'
     echo '{"type":"result","subtype":"success",'${fields}'}'`
  const says = (text: string) =>
    result(`'"is_error":false,"total_cost_usd":0.5,"result":"'"${text}"'"'`)
  const fails = (text: string) => result(`'"is_error":true,"result":"${text}"'`)
  const WORK = ['work', '--ready', '--drain', '--json', '--agent', 'claude']

  test('the worker runs the reviewer, and the round after its review resumes the session', async () => {
    const { add, run, client, read, attempt, landedFiles } = await plannedRepository()
    const id = await add('Task')
    const env = client(
      'claude',
      `prompt=$(cat); echo "$PLEACH_AS $PLEACH_CREATIVE $(echo "$*" | grep -o -e '--resume one')" >> "$OUT/runs"
      if [ $PLEACH_AS = claude ]; then
        echo "$*" > "$OUT/args"; case $prompt in *"Add a test"*) touch test;; *) touch code;; esac; ${says('Done')}
      else
        verdict=send_back; [ -f test ] && verdict=approve; touch scribble
        ${says(String.raw`Add a test\\\\nVERDICT: $verdict $(git rev-parse HEAD)`)}
      fi`,
    )
    const { stdout } = await run([...WORK, '--review', 'claude', '--check', 'git status'], env)

    expect(read('runs').split(/ *\n/)).toEqual([
      `claude ${id}`,
      `claude-reviewer ${id}`,
      `claude ${id} --resume one`,
      `claude-reviewer ${id}`,
    ])
    expect(read('args')).toContain('Bash(git status *)')
    expect(await attempt(id)).toMatchObject({ stage: 'landed', round: 2 })
    expect(JSON.parse(stdout).usage.cost_usd).toBe(1.5)
    expect(landedFiles()).toEqual(['README', 'code', 'test'])
  })

  test('an agent acts as nobody else, except in a store of its own', async () => {
    const { add, drain, read } = await plannedRepository()
    await add('Task')
    await drain(`exec > "$OUT/said" 2>&1
      pleach review --as owner; PLEACH_AS= pleach review; pleach review --as Worker > /dev/null
      PLEACH_STORE="$OUT/own.db" pleach add Mine --as owner > /dev/null 2>&1; echo $?`)
    const refusal = expect.stringContaining('you are "worker", and may act as nobody else')
    expect(read('said').split('\n')).toEqual([refusal, refusal, '0'])
  })

  test('a reviewer with no verdict leaves the review to a person', async () => {
    const { add, run, client, attempt } = await plannedRepository()
    const id = await add('Task')
    const env = client('claude', `touch code; ${says('Fine')}`)
    expect((await run([...WORK, '--review', 'claude'], env)).code).toBe(6)
    expect(await attempt(id)).toMatchObject({ stage: 'in_review', review: 'person' })
  })

  test('one that is rate-limited pauses the worker, which then goes on in the same round', async () => {
    const { add, client, attempt, owner, out, box } = await plannedRepository()
    const id = await add('Task')
    await owner.call('actor_add', { name: 'bot', kind: 'agent' })
    const script = `if [ -f draft ]; then ${says('Done')}; else touch draft; ${fails('Rate limit')}; fi`
    vi.stubEnv('PATH', client('claude', script).PATH)
    vi.stubEnv('XDG_STATE_HOME', out)
    onTestFinished(() => void vi.unstubAllEnvs())

    const told: string[] = []
    const { signal } = new AbortController()
    await workOnPlan({
      call: owner.as('bot').call,
      repository: await systemGit().open({ folder: box.folder }),
      agent: { client: 'claude', args: [] },
      env: {},
      reach: { program: ['pleach'], serverArgs: [], needs: {} },
      review: 'none',
      rounds: 1,
      parallel: 2,
      drain: true,
      leaseMs: 60_000,
      timeoutMs: 60_000,
      maxChars: 4000,
      pauseMs: 10,
      stop: signal,
      kill: signal,
      onFault: (fault) => told.push(String(fault)),
      tell: (event) => told.push(event.type),
    })
    expect(told.filter((type) => /paused|resumed|Error/.test(type))).toEqual(['paused', 'resumed'])
    expect(await attempt(id)).toMatchObject({ stage: 'landed', round: 1 })
  })

  test('one that is signed out pauses the worker, and uses no round and no other task', async () => {
    const { add, run, client, attempt, read } = await plannedRepository()
    const [id] = [await add('One'), await add('Two')]
    const env = client('claude', `echo run >> "$OUT/runs"; ${fails('Not logged in')}`)
    const { code, stdout } = await run(WORK, env)

    expect(JSON.parse(stdout).paused).toEqual([expect.stringContaining('claude auth login')])
    expect([code, read('runs')]).toEqual([6, 'run'])
    expect(await attempt(id)).toMatchObject({ stage: 'working', round: 1 })
  })
})

test('through a server, a worker waits while that is away', async () => {
  const { add, start, appears, write, owner, store, landedFiles } = await plannedRepository()
  await add('Task')
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const server = await programServer(store)
  const env = { PLEACH_URL: server.url, PLEACH_TOKEN: await tokenFor(owner, 'bot') }
  const worker = await start(WAITS, '--review none --drain --lease 1s', env)
  await appears('up')
  await server.stop()
  write('go')
  await worker.says('Waiting for it')

  await programServer(store, [], undefined, new URL(server.url).port)
  expect((await worker.ended).code).toBe(0)
  expect(landedFiles()).toEqual(['README', 'draft'])
})

test('work that passed an earlier, weaker check does not land without the present one', async () => {
  const { add, drain, owner, landedFiles } = await plannedRepository()
  const id = await add('Task')
  await drain(ADDS_FILE, '--check', 'true', '--rounds', '1')
  await owner.call('attempt_review', { id, verdict: 'approve' })
  await drain(ADDS_FILE, '--check', `test ! -f task-${id}`)

  expect(await owner.call('attempt_show', { id })).toMatchObject({ stage: 'failed' })
  expect(landedFiles()).toEqual(['README'])
})
