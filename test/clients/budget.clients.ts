import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import {
  type ClientName,
  type ClientSandbox,
  clientSandbox,
  type Script,
} from './support/sandbox.js'

const ECHO = ['node', fileURLToPath(new URL('support/echo-server.mjs', import.meta.url))]
const ENV = { GEMINI_CLI_TRUST_WORKSPACE: 'true', ENABLE_TOOL_SEARCH: 'false' }
const FLAGS = {
  claude: ['--allowedTools', 'mcp__pleach'],
  codex: [
    // Else Codex does not wait for a server that is slow to start.
    '--config=mcp_servers.pleach.required=true',
    '--config=mcp_servers.pleach.default_tools_approval_mode="approve"',
  ],
  gemini: ['--approval-mode=yolo'],
  opencode: [],
}

/** Codex has limits of its own for a model that it does not know, and offers it plain tools. */
const OTHER_MODEL = 'codex with another model'
const clientOf = (setup: string) => setup.split(' ')[0] as ClientName

/** Runs a client with this command as its server `pleach`. The script gets a way to call it. */
async function askWith(box: ClientSandbox, setup: string, [command, ...args]: string[], script) {
  const client = clientOf(setup)
  const servers = { mcpServers: { pleach: { command, args } } }
  const [name, settings] = {
    claude: ['.mcp.json', servers],
    gemini: ['.gemini/settings.json', servers],
    opencode: [
      'opencode.json',
      { mcp: { pleach: { type: 'local', command: [command, ...args] } } },
    ],
    codex: [],
  }[client]
  if (name) write(join(box.repo, name), JSON.stringify(settings))

  const flags = [...FLAGS[client], ...(setup === OTHER_MODEL ? ['--model=another'] : [])]
  if (client === 'codex')
    flags.push(
      `--config=mcp_servers.pleach.command="${command}"`,
      `--config=mcp_servers.pleach.args=${JSON.stringify(args)}`,
    )

  await play(box, client, flags, (turn) =>
    script(
      setup === OTHER_MODEL ? (tool, input) => turn.use(`mcp__pleach/${tool}`, input) : turn.call,
    ),
  )
}

async function play(box: ClientSandbox, client: ClientName, flags: string[], script: Script) {
  box.model.script = script
  const { stdout, stderr } = await box.ask(client, 'Begin', { flags, env: ENV })
  expect(stdout, stderr).toContain('Done.')
}

function write(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

// Each row is a text, how often it can be repeated and arrive whole, and a count that is cut.
test.for([
  [
    'claude',
    [
      ['a', 49_000, 51_000],
      ['語', 49_000, 51_000],
    ],
  ],
  [
    'codex',
    [
      ['a', 39_000, 41_000],
      ['語', 13_000, 13_700],
    ],
  ],
  [
    OTHER_MODEL,
    [
      ['a', 11_500, 12_500],
      ['語', 3800, 4200],
    ],
  ],
  [
    'gemini',
    [
      ['a', 39_000, 41_000],
      ['語', 21_500, 22_000],
    ],
  ],
  [
    'opencode',
    [
      ['a', 51_000, 52_000],
      ['語', 17_000, 17_300],
      ['a\n', 1990, 2010],
    ],
  ],
])('%s cuts an answer where the manual says', async ([setup, rows]) => {
  const seen = []

  await askWith(await clientSandbox(), setup, ECHO, async (call) => {
    for (const [text, ...counts] of rows)
      for (const times of counts) {
        const got = await call('repeat', { text, times })
        const isWhole = got.text.includes(text.repeat(times).trimEnd())
        seen.push(`${JSON.stringify(text)} × ${times}: ${isWhole ? 'whole' : 'cut'}`)
      }
  })

  expect(seen).toEqual(
    rows.flatMap(([text, whole, cut]) => [
      `${JSON.stringify(text)} × ${whole}: whole`,
      `${JSON.stringify(text)} × ${cut}: cut`,
    ]),
  )
})

const MESSAGES = [
  'plain words. '.repeat(3500),
  '日本語の長い文章です。'.repeat(3000),
  `${'"\n'.repeat(2500)}.`,
]

test.for([
  ['claude', '--client claude'],
  [OTHER_MODEL, '--client codex'],
  ['gemini', '--client gemini'],
  ['opencode', '--client opencode'],
  // As release 1 wrote them. The client is known only by the name that it gives.
  [OTHER_MODEL, '--as codex --tools tree,topics,tasks,skills --max-chars 9000'],
  ['gemini', '--as gemini --tools tree,topics,tasks,skills --max-chars 36000'],
  ['opencode', '--as opencode'],
])('%s reads every character through pleach mcp %s', async ([setup, flags]) => {
  const box = await clientSandbox()
  const run = async (tool: string, args: object) =>
    JSON.parse(await box.pleach(tool, JSON.stringify(args), '--json'))
  const topics = []
  for (const content of MESSAGES) {
    const { id } = await run('creative_create_service', { description: 'Read this' })
    await run('topic_message_create', { topic_id: id, content })
    topics.push(`${id}`)
  }

  const read = []
  await askWith(box, setup, ['pleach', 'mcp', ...flags.split(' ')], async (call) => {
    for (const topic_ids of topics) {
      let text = ''
      for (let args = { topic_ids, max_chars: 200_000 }; args;) {
        const page = (await call('topic_messages', args)).text
        if (text === '') expect(page).toContain('max_chars was lowered')
        text += [...page.matchAll(/^> (.*)$/gm)].map(([, line]) => line).join('')
        args = JSON.parse(/^More: topic_messages (.*)$/m.exec(page)?.[1] ?? 'null')
      }
      read.push(text)
    }
  })

  const whole = MESSAGES.map((content) => content.replaceAll('\n', ''))
  expect(read.map(({ length }) => length)).toEqual(whole.map(({ length }) => length))
  expect(read).toEqual(whole)
})

const MOST_ADDED = 10_000

test.for(['claude', 'gemini', 'opencode'] as const)(
  'a new connection adds little to each request of %s',
  async (client) => {
    const box = await clientSandbox()
    const sizeOfRequest = async (check: Script = () => {}) => {
      await play(box, client, FLAGS[client], check)
      return box.model.turns.at(-1).requests[0].raw.length
    }
    const without = await sizeOfRequest()

    await box.pleach('connect', client)
    const brief = await box.pleach('brief')
    const added =
      (await sizeOfRequest(async (turn) => {
        expect(turn.sent).toContain('Call this first')
        expect((await turn.call('creative_ready', { claim: true })).isError).toBe(false)
        const whoami = { action: 'run', tool_name: 'whoami' }
        expect((await turn.call('meta_tool', whoami)).text).toContain(client)
        if (client === 'gemini')
          expect((await turn.call('topic_messages', { topic_ids: 8 })).text).toContain(
            'must be string',
          )
      })) - without

    console.info(`pleach adds ${added} characters for ${client}, ${brief.length} of them its brief`)
    expect(added).toBeLessThanOrEqual(MOST_ADDED)
  },
)

test.for(['claude', 'codex', 'gemini'] as const)(
  '%s gets the whole of a full brief in Japanese',
  async (client) => {
    const box = await clientSandbox()
    await box.pleach('connect', client)
    const words = '語'.repeat(100)
    const operations = Array.from({ length: 18 }, (_, at) => [
      { action: 'create', ref: `t${at}`, description: words },
      ...(at < 9 ? [{ action: 'update', id: `$t${at}`, assignee: client, hold: words }] : []),
    ]).flat()
    await box.pleach('creative_batch_service', JSON.stringify({ operations }))
    // This empties its list of changes, whose English would take the place of Japanese.
    await box.pleach('say', '6', 'Seen', '--as', client)
    await box.pleach('say', '5', `@${client} hello`)
    const [sections] = (await box.pleach('brief', '--as', client)).split('## Next')

    const flags = client === 'codex' ? ['--trust', '--dangerously-bypass-hook-trust'] : []
    await play(box, client, flags, (turn) => {
      expect(Buffer.byteLength(sections)).toBeGreaterThan(6000)
      expect(turn.sent.includes(sections)).toBe(true)
      expect(turn.sent.includes('meta_tool {"action":"run","tool_name":"task_next"')).toBe(true)
    })
  },
)
