import { cpSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { ANSWER, moveFor, taskOf } from '../../examples/demo/moves.mjs'
import {
  CLIENTS,
  type ClientName,
  type ClientSandbox,
  clientSandbox,
  type Turn,
} from './support/sandbox.js'

const TARGET = 'pleach/landed'
const CHECK = 'node check.mjs'
const PRICED = ['claude', 'opencode']
const HELPER_FILES = ['cups.mjs', 'index.mjs', 'scale.mjs', 'shopping-list.mjs']

/** The exit code of a worker that has left something for a person. */
const WAITS = 6

/** Or Claude Code would try a refused request again for minutes. */
const env = { CLAUDE_CODE_MAX_RETRIES: '0' }

const demoFile = (name: string) =>
  fileURLToPath(new URL(`../../examples/demo/${name}`, import.meta.url))

const workWords = (flags: string[]) => ['pleach', 'work', '--ready', '--drain', '--json', ...flags]

const json = async (box: ClientSandbox, ...args: string[]) =>
  JSON.parse(await box.pleach(...args, '--json'))

const attemptOn = (box: ClientSandbox, id: number) => json(box, 'attempt_show', '--id', String(id))

const kindsOf = ({ steps }) => steps.map(({ kind }) => kind)

const gitLines = async (box: ClientSandbox, ...args: string[]) =>
  (await box.must(['git', ...args])).split('\n').filter(Boolean)

const landedFiles = (box: ClientSandbox) => gitLines(box, 'diff', '--name-only', 'main', TARGET)

async function work(box: ClientSandbox, flags: string[], exitCode = 0) {
  const { code, stdout, stderr } = await box.run(workWords(flags), { env })
  expect(code, stdout + stderr).toBe(exitCode)
  return JSON.parse(stdout)
}

/** What the model answered in these turns, as a cost. */
function costOf(box: ClientSandbox, client: ClientName, turns: Turn[]) {
  const requests = turns.flatMap((turn) => (turn.client === client ? turn.requests : [])).length
  return {
    agent: client,
    input_tokens: requests * box.model.usage.input,
    cached_tokens: 0,
    output_tokens: requests * box.model.usage.output,
    ...(PRICED.includes(client)
      ? { usd: expect.toSatisfy((usd) => usd > 0) }
      : { unreported_runs: expect.any(Number) }),
  }
}

function verdict(turn: Turn, word: 'approve' | 'send_back') {
  return new RegExp(`^VERDICT: ${word} \\w+`, 'm').exec(turn.prompt)[0]
}

/** The demo's project and plan, with these clients connected and their settings committed. */
async function demoProject(clients: ClientName[]) {
  const box = await clientSandbox()
  cpSync(demoFile('project'), box.repo, { recursive: true })
  for (const client of clients) await box.pleach('connect', client)
  if (clients.includes('codex')) await box.ask('codex', 'Hello', { flags: ['--trust'] })
  box.model.turns.length = 0
  await box.must(['git', 'add', '.'])
  await box.must(['git', 'commit', '-qm', 'Start the recipe kit'])

  const { tree } = await json(box, 'import', demoFile('plan.md'), '--in-order')
  const [helpers] = tree[0].children
  const [scale, shopping, cups] = helpers.children.map(({ id }) => id)
  return { box, ids: { helpers: helpers.id, scale, shopping, cups } }
}

type Demo = Awaited<ReturnType<typeof demoProject>>

/** Runs the demo with its agent's moves, and answers the question. */
async function runDemo({ box, ids }: Demo, author: ClientName, flags: string[]) {
  let noteSecondRound: () => void
  const secondRound = new Promise<void>((resolve) => (noteSecondRound = resolve))

  box.model.script = async (turn) => {
    if (turn.client !== author) return `It does what was asked.\n\n${verdict(turn, 'approve')}`

    const { id } = taskOf(turn.prompt)
    const isFirst = turn.earlier.length === 0
    // So neither has landed when the other writes, and the second to land is sure to conflict.
    if (id === ids.scale && !isFirst) noteSecondRound()
    if (id === ids.shopping) await secondRound

    const { files, ask, report } = moveFor(turn.prompt)
    for (const [path, content] of Object.entries(files)) await turn.write(path, content)
    if (id === ids.shopping && isFirst) await checkAndSubmit(turn, id)
    if (ask) {
      const choices = ask.choices.map((choice) => `--choice ${choice}`).join(' ')
      const asked = await turn.shell(`pleach ask "${ask.question}" --id ${id} ${choices}`)
      expect(asked.text).toContain('End your turn now')
    }
    return report
  }

  const all = ['--agent', author, '--parallel', '3', '--check', CHECK, ...flags]
  const first = await work(box, all, WAITS)
  expect(first).toMatchObject({ landed_count: 2, standing: { asking: { ids: [ids.cups] } } })
  expect(await box.pleach('waiting')).toContain('Which cup do the recipes use?')

  await box.pleach('answer', String(ids.cups), ANSWER)
  await work(box, all)
}

async function checkAndSubmit(turn: Turn, id: number) {
  expect((await turn.call('brief')).text).toContain(`You are ${turn.client},`)
  expect((await turn.shell('pleach whoami')).text).toContain(`] ${turn.client}: agent`)
  expect((await turn.shell(CHECK)).text).toContain('All checks passed.')

  const submitted = `Creative ${id} is submitted, and not done yet.`
  expect((await turn.call('creative_update_service', { id, progress: 1 })).text).toContain(
    submitted,
  )
  expect((await turn.shell(`pleach done ${id}`)).text).toContain(submitted)
}

/** Gives the attempts on the three helpers. */
async function expectHelpersLanded({ box, ids }: Demo, clients: ClientName[]) {
  const attempts = []
  for (const id of [ids.scale, ids.shopping, ids.cups]) {
    const attempt = await attemptOn(box, id)
    const turns = box.model.turns.filter((turn) => taskOf(turn.prompt).id === id)
    expect(attempt).toMatchObject({ stage: 'landed', agent: clients[0] })
    expect(attempt.cost.agents.toSorted((a, b) => a.agent.localeCompare(b.agent))).toEqual(
      clients.toSorted().map((client) => costOf(box, client, turns)),
    )

    // Each later round has heard the reports of all before it, and of no other task.
    const own = turns.filter((turn) => turn.client === clients[0])
    const reports = own.map((turn) => moveFor(turn.prompt).report)
    expect(own.map((turn) => turn.earlier)).toEqual(own.map((_, at) => reports.slice(0, at)))
    attempts.push(attempt)
  }

  const [scale, shopping, cups] = attempts
  expect(scale.steps[1]).toMatchObject({
    kind: 'check_failed',
    text: expect.stringContaining('should take 6 eggs, not 12'),
  })
  expect([...scale.steps, ...shopping.steps].filter(({ kind }) => kind === 'conflict')).toEqual([
    expect.objectContaining({ text: 'index.mjs' }),
  ])
  expect(kindsOf(cups)).toEqual(expect.arrayContaining(['asked', 'answered']))
  expect(cups.round).toBe(1)

  const landed = (path: string) => box.must(['git', 'show', `${TARGET}:${path}`])
  expect(await landed('index.mjs')).toMatch(/^[^<]*\{ scale \}[^<]*\{ shoppingList \}[^<]*$/)
  expect(await landed('cups.mjs')).toContain('cups * 250')
  expect(await gitLines(box, 'status', '--short')).toEqual([])
  expect(await gitLines(box, 'worktree', 'list')).toHaveLength(1)
  return attempts
}

test("claude turns the demo's plan into a branch, and codex reviews it", async () => {
  const demo = await demoProject(['claude', 'codex'])
  await runDemo(demo, 'claude', ['--review', 'codex'])

  for (const { steps, commit } of await expectHelpersLanded(demo, ['claude', 'codex']))
    expect(steps).toContainEqual(expect.objectContaining({ kind: 'approved', by: 'codex', commit }))
  const { box } = demo
  expect(await landedFiles(box)).toEqual(['README.md', ...HELPER_FILES])
  expect(await gitLines(box, 'rev-list', '--first-parent', `main..${TARGET}`)).toHaveLength(4)
  expect(await box.pleach('tree')).toMatch(/Recipe kit.*\$\d.* \+ no cost reported by codex/)
})

test.for(CLIENTS.filter((client) => client !== 'claude'))(
  '%s lands the helpers of the demo, through a failed check, a conflict and a question',
  async (client) => {
    const demo = await demoProject([client])
    await runDemo(demo, client, ['--review', 'none', '--under', String(demo.ids.helpers)])

    await expectHelpersLanded(demo, [client])
    expect(await landedFiles(demo.box)).toEqual(HELPER_FILES)
  },
)

describe.for(CLIENTS)('%s, in a project that is not connected,', (client) => {
  async function oneTask() {
    const box = await clientSandbox()
    const { id } = await json(box, 'add', 'Write the notes')
    return { box, id }
  }

  test('pauses the worker when it is signed out or rate-limited, and uses no round', async () => {
    const { box, id } = await oneTask()
    const flags = ['--agent', client, '--review', 'none', '--rounds', '1']

    box.model.refuse(401)
    expect(await work(box, flags, WAITS)).toMatchObject({
      paused: [expect.stringContaining('is signed out')],
    })

    box.model.refuse(429, { headers: { 'retry-after': '0', 'retry-after-ms': '1' } })
    const limited = box.start(workWords(flags), { env })
    await expect.poll(() => limited.output.stderr).toMatch(/is rate-limited\..*Trying again in/s)
    limited.child.kill('SIGTERM')
    await limited.ended

    box.model.refuse(429, { times: 0 })
    box.model.script = async (turn) => {
      await turn.write('notes.txt', 'Hello\n')
    }
    await work(box, flags)
    const attempt = await attemptOn(box, id)
    expect(attempt).toMatchObject({ stage: 'landed', round: 1 })
    expect(kindsOf(attempt).slice(0, 3)).toEqual(['released', 'released', 'worked'])
    expect(attempt.cost.agents).toEqual([costOf(box, client, box.model.turns)])
    expect(await landedFiles(box)).toEqual(['notes.txt'])
  })

  test('reviews the work of a program, and what it writes meanwhile does not land', async () => {
    const { box, id } = await oneTask()
    box.model.script = async (turn) => {
      expect(turn.prompt).toContain('+Hello')
      expect((await turn.shell('pleach whoami')).text).toContain(`] ${client}: agent`)
      const [, seeAll] = /All of it is in: (.*)/.exec(turn.prompt)
      expect((await turn.shell(seeAll)).text).toContain('+Hello')
      await turn.write('notes.txt', 'Goodbye\n')
      await turn.write('review.txt', 'Fine\n')
      return `It greets.\n\n${verdict(turn, 'approve')}`
    }
    const program = ['sh', '-c', 'echo Hello > notes.txt']
    await work(box, ['--as', 'writer', '--review', client, '--', ...program])

    const { steps, cost } = await attemptOn(box, id)
    expect(steps).toContainEqual(
      expect.objectContaining({ kind: 'approved', by: client, text: 'It greets.' }),
    )
    expect(cost.agents).toContainEqual(costOf(box, client, box.model.turns))
    expect(await landedFiles(box)).toEqual(['notes.txt'])
    expect(await box.must(['git', 'show', `${TARGET}:notes.txt`])).toBe('Hello\n')
  })
})
