import { homedir } from 'node:os'
import { join } from 'node:path'
import { GUARDED_FOLDERS, SERVER_NAME } from '../../kit/client-rights.js'
import { AcpTurn } from './acp-turn.js'
import type { HeadlessClient } from './client.js'
import { settingsFile } from './own-files.js'

const GUARDED = [...GUARDED_FOLDERS, '.git', '.gemini'].map((folder) =>
  folder.replace('.', String.raw`\.`).replace('/', String.raw`[\\/]+`),
)

/**
 * The lowest priorities, so that a rule of the user's own decides first. The mode `auto_edit` would
 * pass over every rule for edits.
 */
const policyOf = (commands: readonly string[]): string => String.raw`
[[rule]]
mcpName = "${SERVER_NAME}"
toolName = "*"
decision = "allow"
priority = 0

[[rule]]
toolName = "run_shell_command"
commandPrefix = ${JSON.stringify(commands)}
decision = "allow"
priority = 0

[[rule]]
toolName = ["write_file", "replace"]
decision = "allow"
priority = 0

[[rule]]
toolName = ["write_file", "replace"]
argsPattern = '"file_path":"[^"]*(${GUARDED.join('|')})[\\/]'
decision = "ask_user"
priority = 1
`

/**
 * It runs as an ACP agent. With `--prompt` it takes a server only from its settings, and reads an
 * @mention as the name of a file to include.
 */
export const gemini: HeadlessClient = {
  title: 'Gemini CLI',
  npmPackage: '@google/gemini-cli',
  signIn: 'gemini',
  start(job, transcript) {
    const { args, env, commands } = job
    const turn = new AcpTurn(job, transcript)
    // Any --policy takes the place of the user's own folder.
    const ownPolicies = join(env.GEMINI_CLI_HOME || homedir(), '.gemini', 'policies')
    const hasMode = args.some((arg) => /^(--approval-mode|--yolo|-y$)/.test(arg))
    return {
      args: [
        ['--policy', settingsFile('pleach.toml', policyOf(commands)), '--policy', ownPolicies],
        hasMode ? [] : ['--approval-mode', 'default'],
        ['--acp', ...args],
      ].flat(),
      // It starts no server in a folder that is not trusted. This trust is not saved.
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      input: turn.input,
      over: turn.over.signal,
      read: (line) => turn.read(line),
    }
  },
}
