import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { commandLine } from '../../src/adapters/frontends/cli/next-steps.js'
import { SUBCOMMANDS } from '../../src/adapters/frontends/cli/subcommands/index.js'
import { widthOf } from '../../src/adapters/frontends/cli/views/layout.js'
import { Board } from '../../src/adapters/frontends/cli/views/plan/board.js'
import { planDisplay } from '../../src/adapters/frontends/cli/views/plan/display.js'
import { summaryLines } from '../../src/adapters/frontends/cli/views/plan/summary.js'

const paint = new Proxy({}, { get: () => (text: string) => text })
const task = (id = 5, title = 'Scale a recipe', round = 1) => ({ id, title, round })
const STARTED = { type: 'started', agent: 'claude', into: 'pleach/landed', lanes: 2 }
const HOSTILE = 'a\x1b[2Jb\x1b]0;title\x07c\x9b1md\re\nf\x08\u202eg\x1bPh'

function shown(events, screen = {}, verbose = false) {
  const written: string[] = []
  const write = (text: string) => written.push(text)
  const display = planDisplay({ ...screen, write }, paint, verbose)
  for (const event of events) display.tell(event)
  return { display, written }
}

function boardOf(events) {
  const board = new Board(0)
  for (const event of [STARTED, ...events]) board.apply(event, 0)
  return board
}

beforeEach(() => {
  vi.useFakeTimers()
  vi.stubEnv('TERM', 'xterm')
})
afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

describe('the display of a plan', () => {
  it('gives a pipe one plain line for each change', () => {
    const again = task(5, 'Scale a recipe', 2)
    const { written } = shown([
      STARTED,
      { type: 'step', lane: 1, task: task(), step: 'working' },
      { type: 'log', lane: 1, task: task(), text: 'thinking' },
      { type: 'step', lane: 1, task: again, step: 'working', why: 'The check\nfailed.' },
      { type: 'paused', what: 'agent', why: 'It is rate-limited.' },
      { type: 'resumed', what: 'agent' },
      { type: 'ended', lane: 'landing', task: again, ending: 'landed' },
    ])
    expect(written).toEqual([
      'claude works in 2 lanes, and lands on pleach/landed.\n',
      '[5] Scale a recipe: working\n',
      '[5] Scale a recipe: working, round 2. The check failed.\n',
      'The agent is paused. It is rate-limited.\n',
      'The agent goes on.\n',
      '[5] Scale a recipe: landed\n',
    ])
  })

  it.each([{}, { isTTY: true, columns: 200 }])("lets nobody's text steer %j", (screen) => {
    const about = { lane: 1, task: task(5, HOSTILE), why: HOSTILE, text: HOSTILE }
    const { written } = shown(
      [
        { ...STARTED, agent: HOSTILE, into: HOSTILE },
        { ...about, type: 'step', step: 'working' },
        { ...about, type: 'log' },
        { ...about, type: 'paused', what: 'landing' },
        { ...about, type: 'notice' },
        { ...about, type: 'ended', ending: 'failed' },
      ],
      screen,
      true,
    )
    // oxlint-disable-next-line no-control-regex -- the display's own sequences
    const own = /\r\x1b\[C\x1b\[J\r\x1b\[K|\x1b\[\?7[lh]|\r\x1b\[\d+A|\n/g
    expect(written.join('')).toContain('[5] ab')
    expect(written.join('').replace(own, '')).not.toMatch(/[\p{Cc}\u202e]/u)
  })

  it('draws a flood of lines once, and leaves no lane on the screen', () => {
    const logs = Array.from({ length: 500 }, (_, at) => ({ type: 'log', lane: 1, text: `n${at}` }))
    const step = { type: 'step', lane: 1, task: task(), step: 'checking' }
    const { display, written } = shown([STARTED, step, ...logs], { isTTY: true })
    vi.advanceTimersByTime(500)
    expect(written).toHaveLength(2)
    expect(written[1]).toContain('n499')

    display.close()
    vi.advanceTimersByTime(5000)
    expect(written.slice(2)).toEqual(['\r\x1b[C\x1b[J\r\x1b[K'])
  })

  it("shows a lane's task, stage, round, time and last line", () => {
    const board = boardOf([
      { type: 'step', lane: 2, task: task(6, '買い物', 3), step: 'checking' },
      { type: 'step', lane: 1, task: task(), step: 'working' },
      { type: 'log', lane: 1, text: 'one\n\x1b[32m10%\r90%\x1b[0m\n\n' },
      { type: 'used', task: task(), usage: { cost_usd: 1.5 } },
    ])
    expect(board.lines({ columns: 100, rows: 24 }, 75_000, paint)).toEqual([
      '[5] Scale a recipe                    working    round 1   1:15  90%',
      '[6] 買い物                            checking   round 3   1:15  ',
      '2 of 2 lanes busy · 0 landed · $1.50 · 1:15',
    ])
  })

  it('fits a terminal of any size', () => {
    const text = fc.string({
      unit: fc.constantFrom('a', ' ', '界', '😀', 'é', '\t'),
      size: 'large',
    })
    const size = fc.record({
      columns: fc.integer({ min: 4, max: 160 }),
      rows: fc.integer({ min: 3, max: 30 }),
    })
    const fits = fc.property(fc.array(text), size, (texts, { columns, rows }) => {
      const events = texts.flatMap((one, at) => [
        { type: 'step', lane: at + 1, task: task(at, one), step: 'working' },
        { type: 'log', lane: at + 1, text: one },
        ...(at === 2 ? [{ type: 'paused', what: 'agent', why: one }] : []),
      ])
      const lines = boardOf(events).lines({ columns, rows }, 4e6, paint)
      expect(lines.length).toBeLessThanOrEqual(rows - 2)
      expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(columns)
    })
    fc.assert(fits, { seed: 1 })
  })
})

describe('the summary of a run', () => {
  const tasks = (...ids: number[]) => ({ count: ids.length, ids })
  const groups = ['running', 'queued', 'asking', 'failed', 'held', 'blocked', 'taken', 'ready']
  const NOTHING_OPEN = {
    ...Object.fromEntries(groups.map((group) => [group, tasks()])),
    in_review: { ...tasks(), by: [] },
  }
  const summary = (report, standing = {}, parts = {}) =>
    summaryLines(
      {
        agent: 'codex',
        into: 'pleach/landed',
        landed_count: 0,
        landed: [],
        rounds: 0,
        paused: [],
        standing: { ...NOTHING_OPEN, ...standing },
        ...report,
      },
      {
        details: new Map(),
        paint,
        lineOf: (step) => `${step.why}: ${commandLine(step, SUBCOMMANDS, [])}`,
        ...parts,
      },
    ).join('\n')

  it('says what landed, how to merge it and what it cost', () => {
    const usage = { input_tokens: 3000, cached_tokens: 0, output_tokens: 150, cost_usd: 1.5 }
    const report = { landed_count: 2, landed: [task(), task(6, 'List')], rounds: 3, usage }
    expect(summary(report)).toBe(`
2 tasks landed on pleach/landed
  ✓ [5] Scale a recipe
  ✓ [6] List
  Take it into another branch: git merge pleach/landed

No task is left.

codex ran 3 times. Tokens: 3,000 in, 150 out. Cost: $1.50.`)
    expect(summary(report, {}, { remote: 'origin' })).toContain('git pull origin pleach/landed')
  })

  it('gives the command that settles each thing that waits', () => {
    const standing = {
      in_review: { ...tasks(5), by: ['person'] },
      asking: { count: 12, ids: [6] },
      failed: tasks(7),
      blocked: tasks(8, 9),
      queued: tasks(4),
      budget: { limit: 'max_cost', used: 5.2, max: 5 },
    }
    const details = new Map([
      [5, { title: 'Scale', commit: 'c'.repeat(40), changed: true }],
      [6, { title: 'Cups', text: 'Which\x1b[2J\ncup?' }],
    ])
    expect(summary({}, standing, { details })).toBe(`
Nothing landed on pleach/landed in this run.

Waiting for review
  [5] Scale
    Read the change: pleach diff 5
    Approve it: pleach review 5 --commit cccccccccc --approve

Waiting for an answer
  [6] Cups
    > Which
    > cup?
    Answer it: pleach answer 6 '…'
  And 11 more: pleach waiting

Failed, and on hold
  [7]
    See what happened: pleach attempts 7
    Have it tried again: pleach release 7

Other open tasks
  1 under way, for the next worker to go on with (4). See them: pleach attempts
  2 blocked (8, 9). See them: pleach list --state blocked
  No round starts, since $5.20 is spent of $5.00. Run it again with a higher --max-cost.`)
  })

  it("names an agent that reports no cost, also beside a reviewer's cost", () => {
    const usage = { input_tokens: 1, cached_tokens: 0, output_tokens: 1, cost_usd: 2 }
    expect(summary({ rounds: 1 })).toMatch(/codex ran 1 time\. codex reports no cost\.$/)
    expect(summary({ rounds: 1, usage }, { unreported_by: ['codex'] })).toMatch(
      /Cost: \$2\.00\. codex reports no cost\.$/,
    )
  })

  it('does not call a plan finished when the store was away', () => {
    expect(summary({ standing: undefined })).toMatch(/what waits is not known\.$/)
  })
})
