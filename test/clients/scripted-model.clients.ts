import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { CLIENTS, clientSandbox } from './support/sandbox.js'

// Set up by hand, so that a failure here is the harness's or the client's, and not `connect`'s.
const SERVER = { command: 'pleach', args: ['mcp', '--as', 'tester'] }
const BY_HAND = {
  claude: {
    files: { '.mcp.json': JSON.stringify({ mcpServers: { pleach: SERVER } }) },
    flags: ['--allowedTools', 'mcp__pleach,Bash,Write'],
    resume: ['--continue'],
  },
  codex: {
    files: {},
    flags: [
      '--sandbox=workspace-write',
      '--config=mcp_servers.pleach.required=true',
      '--config=mcp_servers.pleach.command="pleach"',
      `--config=mcp_servers.pleach.args=${JSON.stringify(SERVER.args)}`,
      '--config=mcp_servers.pleach.default_tools_approval_mode="approve"',
    ],
    resume: ['resume', '--last'],
  },
  gemini: {
    files: {
      '.gemini/settings.json': JSON.stringify({
        mcpServers: { pleach: { ...SERVER, trust: true } },
      }),
    },
    flags: ['--approval-mode=yolo'],
    resume: ['--resume=latest'],
  },
  opencode: {
    files: {
      'opencode.json': JSON.stringify({
        mcp: { pleach: { type: 'local', command: [SERVER.command, ...SERVER.args] } },
      }),
    },
    flags: [],
    resume: ['--continue'],
  },
}

test.for(CLIENTS)(
  'a script drives %s, past a rate limit and into a second turn',
  async (client) => {
    const box = await clientSandbox()
    const { files, flags, resume } = BY_HAND[client]
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(box.repo, name)), { recursive: true })
      writeFileSync(join(box.repo, name), content)
    }
    writeFileSync(join(box.repo, 'old.txt'), 'Old\n')
    const env = { GEMINI_CLI_TRUST_WORKSPACE: 'true' }

    box.model.script = async (turn) => {
      expect(turn).toMatchObject({ client, prompt: 'Begin', folder: box.repo, earlier: [] })
      expect((await turn.call('whoami')).text).toContain('tester')
      expect(await turn.call('topic_update', { topic_id: 99 })).toMatchObject({ isError: true })
      expect((await turn.shell('echo $((6 * 7)); pleach --version')).text).toMatch(/42\s+.*\d\.\d/)
      await turn.write('new.txt', '一\n\ntwo\n')
      await turn.write('old.txt', 'New\n')

      if (client === 'codex') {
        expect((await turn.shell('touch ../outside')).text).toContain('Read-only file system')
        expect((await turn.shell('touch .git/inside')).text).toContain('Read-only file system')
      } else {
        // Codex does not try again after a 429.
        box.model.refuse(429, { times: 1, headers: { 'retry-after': '1' } })
        expect((await turn.shell('echo again')).text).toContain('again')
      }
      return 'The first answer'
    }
    const first = await box.ask(client, 'Begin', { flags, env })

    expect(first.stdout, first.stderr).toContain('The first answer')
    expect(readFileSync(join(box.repo, 'new.txt'), 'utf8')).toBe('一\n\ntwo\n')
    expect(readFileSync(join(box.repo, 'old.txt'), 'utf8')).toBe('New\n')

    box.model.script = (turn) => `${turn.prompt} after ${turn.earlier.at(-1)}`
    const second = await box.ask(client, 'Again', { flags: [...flags, ...resume], env })

    expect(second.stdout, second.stderr).toContain('Again after The first answer')
    expect(box.model.turns).toHaveLength(2)
  },
)

test('conversations that overlap each keep their own script', async () => {
  const box = await clientSandbox()
  const prompts = ['one', 'two']

  box.model.script = async (turn) => {
    const { text } = await turn.shell(`echo ${turn.prompt}`)
    await expect.poll(() => box.model.turns).toHaveLength(prompts.length)
    return `${text} ${(await turn.shell(`echo ${turn.prompt} again`)).text}`
  }
  const flags = ['--output-format=json']
  const runs = await Promise.all(prompts.map((prompt) => box.ask('claude', prompt, { flags })))

  const usage = { input_tokens: 3000, output_tokens: 150 }
  expect(runs.map(({ stdout }) => JSON.parse(stdout))).toMatchObject([
    { result: 'one one again', usage },
    { result: 'two two again', usage },
  ])
})
