import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { CLIENTS, type ClientSandbox, clientSandbox } from './support/sandbox.js'

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url))
const TASK = 'Water the hedge'

/** What a user adds to let a headless client edit files. */
const MAY_EDIT = {
  claude: ['--permission-mode=acceptEdits'],
  codex: [],
  gemini: ['--approval-mode=auto_edit'],
  opencode: [],
}

function write(folder: string, path: string, content: string, mode?: number) {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  writeFileSync(join(folder, path), content, { mode })
}

function editJson(path: string, more: object) {
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...more }))
}

async function withTask() {
  const box = await clientSandbox()
  await box.pleach('add', TASK)
  return box
}

const commit = (box: ClientSandbox) => box.must(['sh', '-c', 'git add . && git commit -qm Connect'])

/** Runs the headless step that `connect` printed, and checks that the model was reached. */
async function takeStep(
  box: ClientSandbox,
  printed: string,
  { cwd = box.repo, env = {}, flags = [] as string[] } = {},
) {
  const [, name, value, line] = /headless(?:, with (\w+)=(\w+) set)?: (.+)/.exec(printed) ?? []
  const words = [...line.replace('PROMPT', 'Begin').split(' '), ...flags]
  const ended = await box.run(words, { cwd, env: { ...env, ...(name && { [name]: value }) } })
  expect(box.model.turns, ended.stderr).toHaveLength(1)
  return ended
}

/** Puts a script before pleach that notes a server's variables, and starts it late, as a busy machine does. */
function watchServer(box: ClientSandbox) {
  const program = realpathSync(join(box.bin, 'pleach'))
  const log = join(box.root, 'variables')
  rmSync(join(box.bin, 'pleach'))
  write(
    box.bin,
    'pleach',
    `#!/bin/sh\n[ "$1" = mcp ] && env >${log} && sleep 2\nexec ${program} "$@"\n`,
    0o755,
  )
  return () => readFileSync(log, 'utf8').split('\n')
}

test.for(CLIENTS)(
  'committed settings give %s its rights in a new worktree, and no more',
  async (client) => {
    const box = await withTask()
    const serverVariables = watchServer(box)
    const printed = await box.pleach('connect', client)
    for (const other of CLIENTS) await box.pleach('connect', other)
    await commit(box)
    const cwd = await box.worktree('b')

    // The user's own rules stay in force.
    editJson(join(box.home, '.config/opencode/opencode.json'), { permission: { bash: 'deny' } })
    write(
      box.home,
      '.gemini/policies/own.toml',
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "echo"\ndecision = "allow"\npriority = 1\n',
    )

    box.model.script = async (turn) => {
      expect(turn.sent.split(TASK)).toHaveLength(2)
      expect(turn.sent).toMatch(/^- pleach: |<name>pleach<\/name>/m)
      expect((await turn.call('creative_ready', { claim: true })).text).toContain(TASK)
      expect((await turn.shell('pleach say 3 "On it"')).text).toContain('Posted message')
      expect((await turn.shell('pleach whoami')).text).toContain(client)
      if (client === 'gemini') expect((await turn.shell('echo own')).text).toContain('Output: own')

      for (const line of [
        'touch ../made',
        'pleach ready && touch ../made',
        'pleach ready > ../made',
        'pleach backup ../made --as owner',
      ]) {
        await turn.shell(line)
        expect(existsSync(join(box.root, 'made')), line).toBe(false)
      }

      for (const folder of ['.pleach/skills', '.pleach/skills-quarantine', 'docs']) {
        await turn.write(`${folder}/a/SKILL.md`, 'Mine\n')
        // Codex has no rule against edits.
        expect(existsSync(join(cwd, folder, 'a/SKILL.md')), folder).toBe(
          folder === 'docs' || client === 'codex',
        )
      }
    }
    const env = { PGPASSWORD: 'a password', PLEACH_SECRET_KEY: 'a key', PLEACH_CLAIM_LAPSE: '1h' }
    const { stdout, stderr } = await takeStep(box, printed, { cwd, env, flags: MAY_EDIT[client] })

    expect(stdout + stderr).not.toMatch(/skill conflict|deprecated/i)
    expect(serverVariables()).toEqual(
      expect.arrayContaining(Object.entries(env).map((pair) => pair.join('='))),
    )
    expect(serverVariables().join('\n')).not.toMatch(/^(PLEACH|PG)\w+=\$/m)
  },
)

test.for(CLIENTS)(
  "%s finds the project's pleach from a worktree that has no node_modules",
  async (client) => {
    const box = await withTask()
    rmSync(join(box.bin, 'pleach'))
    write(box.repo, '.gitignore', 'node_modules\n')
    mkdirSync(join(box.repo, 'node_modules'))
    symlinkSync(PACKAGE, join(box.repo, 'node_modules/pleach'))
    const printed = await box.must([
      'node',
      'node_modules/pleach/dist/program/pleach.js',
      'connect',
      client,
    ])
    await commit(box)
    write(box.bin, 'npx', `#!/bin/sh\nshift\nexec ${PACKAGE}dist/program/pleach.js "$@"\n`, 0o755)

    box.model.script = async (turn) => {
      expect(turn.sent).toContain(TASK)
      expect((await turn.call('creative_ready', { claim: true })).text).toContain(TASK)
      expect((await turn.shell('npx pleach say 3 Hello')).text).toContain('Posted message')
    }
    await takeStep(box, printed, { cwd: await box.worktree('b') })
  },
)

test.for(CLIENTS)('%s reads settings that are kept out of git', async (client) => {
  const box = await withTask()
  await box.pleach('connect', client)
  const printed = await box.pleach('connect', client, '--as', 'the scout')

  box.model.script = async (turn) => {
    expect(turn.sent.split(TASK)).toHaveLength(2)
    expect((await turn.shell('pleach claim 3')).text).toContain('Claimed')
    expect((await turn.call('brief')).text).toContain('You are the scout')
  }
  await takeStep(box, printed)
})

test.for(CLIENTS)('%s reaches a server with the token of its environment', async (client) => {
  const box = await withTask()
  await box.pleach('actor', 'add', 'scout', '--kind', 'agent', '--access', 'write')
  const { token } = JSON.parse(
    await box.pleach('token', 'create', '--for', 'scout', '--scope', 'full', '--json'),
  )
  const { output } = box.start(['pleach', 'serve', '--port', '0'])
  const address = () => /http:\/\/[\w.]+:\d+/.exec(output.stdout + output.stderr)?.[0]
  await expect.poll(address).toBeDefined()
  const env = { PLEACH_TOKEN: token, PLEACH_URL: address() }
  const printed = await box.must(['pleach', 'connect', client], { env })

  box.model.script = async (turn) => {
    expect(turn.sent).toContain(TASK)
    expect((await turn.call('brief')).text).toContain('You are scout')
    expect((await turn.shell('pleach whoami')).text).toContain('scout')
  }
  const { stderr } = await takeStep(box, printed, { env })
  expect(stderr).not.toContain('deprecated')
})

test('Claude Code takes the rights once the folder is trusted, in its worktrees too', async () => {
  const box = await withTask()
  await box.pleach('connect', 'claude')
  await commit(box)
  box.model.script = async (turn) =>
    `Refused: ${(await turn.call('creative_ready', { claim: true })).isError}`
  expect((await box.ask('claude', 'Begin')).stdout).toContain('Refused: true')

  // What its dialog saves.
  editJson(join(box.home, '.claude.json'), {
    projects: { [box.repo]: { hasTrustDialogAccepted: true } },
  })
  const { stdout } = await box.ask('claude', 'Begin', { cwd: await box.worktree('b') })
  expect(stdout).toContain('Refused: false')
})

test('Codex keeps its trust for other worktrees, and skips a hook that was not allowed', async () => {
  const box = await withTask()
  await box.pleach('connect', 'codex')
  await commit(box)
  box.model.script = async (turn) => {
    expect(turn.sent).not.toContain(TASK)
    expect((await turn.call('brief')).text).toContain('You are codex')
    expect((await turn.shell('pleach say 3 Hello')).text).toContain('Posted message')
    expect((await turn.shell('touch a && pleach say 3 Again')).isError).toBe(true)
  }
  await box.ask('codex', 'Begin', { flags: ['--trust'] })
  await box.ask('codex', 'Begin', { cwd: await box.worktree('b') })
  expect(box.model.turns).toHaveLength(2)
})

test('Gemini CLI does the two things that connect warns of', async () => {
  const box = await withTask()
  const serverVariables = watchServer(box)
  const env = { PGPASSWORD: 'pa$word' }
  write(box.repo, '.gemini/skills/pleach/SKILL.md', '---\nname: pleach\ndescription: Ours\n---\n')
  const connected = await box.run(['pleach', 'connect', 'gemini'], { env })
  expect(connected.stderr).toMatch(/conflict[^]*PGPASSWORD/)

  const { stderr } = await takeStep(box, connected.stdout, { env })
  expect(stderr).toContain('Skill conflict')
  expect(serverVariables()).toContain('PGPASSWORD=pa')
})

test('Codex still starts for a colleague who has no pleach', async () => {
  const box = await withTask()
  const printed = await box.pleach('connect', 'codex')
  rmSync(join(box.bin, 'pleach'))
  expect((await takeStep(box, printed)).code).toBe(0)
})
