import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished } from 'vitest'
import { addTask, PROGRAM, sandbox } from './program.js'
import { newRepository, REAL_GIT, type Repository } from './repositories.js'
import { type OnStep, steppedPrograms } from './steps.js'
import { tempFolder } from './workspace.js'

export type Twist = 'question' | 'failed check' | 'sent back' | 'conflict'

export interface Story {
  /** `checkout` is the user's own branch, with edits that are not committed. */
  readonly target: 'branch' | 'checkout' | 'remote'
  /** What befalls the first task. The second waits for it. */
  readonly twists: readonly Twist[]
}

export type Plan = Awaited<ReturnType<typeof planStory>>

/** It gets past a twist only if its prompt tells of it. Each run leaves a note, and a process. */
const AGENT = String.raw`
prompt=$(cat)
told() { [[ $prompt == *"$1"* ]]; }
sleep 600 >/dev/null 2>&1 &
note=notes/$PLEACH_CREATIVE-$$
mkdir -p notes && echo work > $note && echo $note >> "$RECORDS/notes"
if [ $PLEACH_CREATIVE != $FIRST ]; then cp wall second; exit; fi

if [[ $TWISTS == *question* ]] && ! told 'Use teal'; then exec pleach ask 'Which colour?'; fi
[ -e paint ] || { [[ $TWISTS == *check* ]] && echo wet || echo dry; } > paint
if told 'The paint is still wet'; then echo dry > paint; fi
if told 'Sign it'; then echo bot > signature; fi
if grep -q bare wall; then echo painted > wall; fi
if grep -q '^<<<<' wall; then echo painted and papered > wall; fi`

const CHECK = String.raw`
if grep -qs wet paint; then echo The paint is still wet; exit 1; fi
[ -e installed ] && ! grep -q '^<<<<' wall && '${REAL_GIT}' rev-parse HEAD^{tree} >> "$RECORDS/checked"`

const SETUP = 'touch installed'

const FILES = { '.gitignore': 'installed\n', wall: 'bare\n', staged: 'old\n', edited: 'old\n' }
const EDITS = { staged: 'staged, then edited\n', edited: 'edited\n', untracked: 'new\n' }

/** A plan of two tasks in a user's repository, the people around it, and workers that show their steps. */
export async function planStory({ target, twists }: Story) {
  const box = sandbox()
  const owner = await box.library()
  const first = await addTask(owner, 'Paint the wall')
  const second = await addTask(owner, 'Copy the wall', { blocked_by: [first] })
  const database = new Database(box.store)
  onTestFinished(() => void database.close())

  const user = newRepository(tempFolder(), FILES)
  const start = user.git('rev-parse', 'HEAD')
  const shared = target === 'remote' ? user.cloneTo(tempFolder(), '--bare') : user
  if (target === 'remote') user.git('remote', 'add', 'origin', shared.folder)
  const into = target === 'checkout' ? 'main' : 'pleach/landed'
  const byHand: string[] = []

  user.write({ staged: 'staged\n' })
  user.git('add', 'staged')
  user.write(EDITS)
  // The first task adds this file too, so its landing has to wait.
  let isInTheWay = target === 'checkout'
  if (isInTheWay) user.write({ paint: 'mine\n' })

  const programs = await steppedPrograms({ agent: AGENT, check: CHECK, setup: SETUP })
  const records = tempFolder()
  const recorded = (name: string) => readFileSync(join(records, name), 'utf8').trim().split('\n')
  const home = tempFolder()
  const env = {
    HOME: home,
    PATH: [programs.folder, box.home, dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
    PLEACH_STORE: box.store,
    RECORDS: records,
    FIRST: String(first),
    TWISTS: twists.join(),
  }
  const isReviewed = twists.includes('sent back') || twists.includes('conflict')
  const flags = [
    ...(isReviewed ? [] : ['--review', 'none']),
    ...`--ready --drain --json --rounds 9 --setup setup --check check --into ${into}`.split(' '),
    ...(target === 'remote' ? ['--remote', 'origin'] : []),
  ]

  const attempts = () => database.prepare('SELECT * FROM pleach_attempts ORDER BY id').all()

  function startWorker(onStep: OnStep, checkout: Repository = user) {
    const child = spawn(process.execPath, [PROGRAM, 'work', ...flags, '--', 'agent'], {
      cwd: checkout.folder,
      env: { ...env, ...programs.listen(onStep) },
    })
    onTestFinished(() => void child.kill('SIGKILL'))
    let output = ''
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
    return {
      signal: (name: NodeJS.Signals) => child.kill(name),
      /** Never inside a write, which would stop the whole store. */
      freeze: () => database.transaction(() => child.kill('SIGSTOP')).immediate(),
      ended: once(child, 'close').then(([code, signal]) => ({ code, signal, output })),
    }
  }

  function paperTheWall() {
    const colleague = shared.cloneTo(tempFolder(), '--branch', into)
    byHand.push(colleague.commit({ wall: 'papered\n' }))
    colleague.git('push', 'origin', into)
  }

  async function review({ creative_id: id, commit }) {
    const isSigned = id !== first || shared.filesAt(commit).includes('signature')
    if (twists.includes('sent back') && !isSigned)
      return owner.call('attempt_review', { id, commit, verdict: 'send_back', comments: 'Sign it' })
    if (twists.includes('conflict') && byHand.length === 0) paperTheWall()
    return owner.call('attempt_review', { id, commit, verdict: 'approve' })
  }

  /** Does what the plan waits for. False if that is nothing. */
  async function actAsPerson(): Promise<boolean> {
    const open = attempts().at(-1)
    if (open?.stage === 'asking')
      await owner.call('question_answer', { id: first, answer: 'Use teal' })
    else if (open?.stage === 'in_review') await review(open)
    else if (open?.stage === 'landing' && isInTheWay) {
      expect(open.why).toContain('paint')
      rmSync(join(user.folder, 'paint'))
      isInTheWay = false
    } else return false
    return true
  }

  function expectEditsKept() {
    for (const [name, text] of Object.entries({ ...EDITS, ...(isInTheWay && { paint: 'mine\n' }) }))
      expect(readFileSync(join(user.folder, name), 'utf8')).toBe(text)
    expect(user.git('show', ':staged')).toBe('staged')
  }

  async function expectAllLanded() {
    const setbacks = twists.filter((twist) => twist !== 'question').length
    expect(attempts()).toMatchObject([
      { creative_id: first, stage: 'landed', round: 1 + setbacks },
      { creative_id: second, stage: 'landed', round: 1 },
    ])
    const landed = attempts().map((attempt) => attempt.landed_commit)
    expect(shared.mainLine(start, into)).toEqual([...byHand, ...landed])
    expect(recorded('checked')).toEqual(
      expect.arrayContaining(landed.map((commit) => shared.git('rev-parse', `${commit}^{tree}`))),
    )
    expect(shared.git('show', `${into}:second`)).toBe(
      twists.includes('conflict') ? 'painted and papered' : 'painted',
    )

    expectEditsKept()
    expect(user.lines('status', '--porcelain')).toEqual([' M edited', 'MM staged', '?? untracked'])
    expect(user.git('symbolic-ref', '--short', 'HEAD')).toBe('main')
    if (target !== 'checkout') expect(user.git('rev-parse', 'HEAD')).toBe(start)
    expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
  }

  function expectCleanedUp() {
    expect(user.worktrees()).toHaveLength(1)
    for (const repository of [user, shared]) {
      const branches = repository.lines('branch', '--format=%(refname:short)')
      expect(branches.filter((name) => name !== 'main' && name !== into)).toEqual([])
    }
  }

  return {
    user,
    shared,
    attempts,
    startWorker,
    actAsPerson,
    isInTheWay: () => isInTheWay,
    expectEditsKept,
    expectAllLanded,
    expectCleanedUp,
    /** What agents wrote and the target lacks. */
    unlandedNotes: () => {
      const files = shared.filesAt(into)
      return recorded('notes').filter((note) => !files.includes(note))
    },
    /** Spares the wait for a lease to run out. */
    lapse: () => database.exec('UPDATE pleach_attempts SET lease_until = 1 WHERE lease_until > 0'),
    /** Of all that the workers started. Only Linux shows them. */
    processes: () => processesWith(`RECORDS=${records}`),
  }
}

function processesWith(variable: string): string[] {
  const ids = existsSync('/proc') ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : []
  return ids.flatMap((id) => {
    try {
      const isOurs = readFileSync(`/proc/${id}/environ`, 'utf8').split('\0').includes(variable)
      return isOurs ? readFileSync(`/proc/${id}/cmdline`, 'utf8') : []
    } catch {
      // It has ended, or is another user's.
      return []
    }
  })
}
