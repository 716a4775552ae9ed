import { SERVER_VARIABLES } from '../kit/server-variables.js'
import {
  type Address,
  type Client,
  type Launch,
  SERVER_NAME,
  startingPleach,
  TOKEN_VARIABLE,
} from './client.js'
import { jsonFile } from './json-file.js'
import { MARK, ownFile } from './own-file.js'
import { groupedStartHook } from './settings.js'
import { ALLOWED_SUBCOMMANDS } from '../kit/client-rights.js'
import { SHARED_SKILLS } from './skill.js'
import { setAtTopIfAbsent, setInTable, type Values } from './toml-file.js'

const LAUNCH_KEYS = ['command', 'args', 'env', 'env_vars', 'cwd']
const ADDRESS_KEYS = [
  'url',
  'bearer_token_env_var',
  'http_headers',
  'env_http_headers',
  'oauth',
  'oauth_resource',
]

export const codex: Client = {
  title: 'Codex',
  skillsFolder: SHARED_SKILLS,
  lastStep: () =>
    'Start "codex" here, trust the project, and allow the hook under /hooks. Or, headless: codex exec --trust --dangerously-bypass-hook-trust PROMPT',
  edits: ({ server, hook, shellNames }) => [
    startingPleach({
      path: '.codex/config.toml',
      apply: (text) =>
        setInTable(waitingForServers(text), ['mcp_servers', SERVER_NAME], (old) =>
          tableOf(server, old),
        ),
    }),
    startingPleach(jsonFile('.codex/hooks.json', groupedStartHook(hook))),
    ownFile('.codex/rules/pleach.rules', rulesOf(shellNames)),
  ],
}

/**
 * Else a server that is slow to start misses the turn. `required` would wait too, but would keep
 * Codex from starting for a colleague who has no pleach.
 */
function waitingForServers(text: string): string {
  return setAtTopIfAbsent(text, 'mcp_optional_startup_grace_ms', 10_000)
}

/** Codex refuses a server that has keys of both kinds, or a `bearer_token` with either. */
function tableOf(server: Launch | Address, old: Values): Values {
  const listed: readonly unknown[] = Array.isArray(old.env_vars) ? old.env_vars : []
  const [own, others] =
    'url' in server
      ? [{ url: server.url, bearer_token_env_var: TOKEN_VARIABLE }, LAUNCH_KEYS]
      : [{ ...server, env_vars: [...new Set([...listed, ...SERVER_VARIABLES])] }, ADDRESS_KEYS]
  const removed = [...others, 'bearer_token'].map((key) => [key, undefined] as const)
  return {
    ...own,
    default_tools_approval_mode: old.default_tools_approval_mode ?? 'approve',
    ...Object.fromEntries(removed),
  }
}

/**
 * A writable root would have to name the store's folder, which differs from worktree to worktree,
 * and would not reach Postgres or a server. All of `.git` would let an agent write git's hooks.
 */
function rulesOf(shellNames: readonly string[]): string {
  const rules = shellNames.map((name) => {
    const words = name.split(' ').map((word) => JSON.stringify(word))
    return `prefix_rule(pattern = [${words.join(', ')}, SUBCOMMANDS], decision = "allow")`
  })
  return `# ${MARK}
# These run outside the sandbox, which lets nothing write pleach's store in .git.
SUBCOMMANDS = ${JSON.stringify(ALLOWED_SUBCOMMANDS, null, 4)}

${rules.join('\n')}
`
}
