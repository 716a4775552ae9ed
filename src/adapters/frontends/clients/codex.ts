import { type Address, type Client, type Launch, SERVER_NAME, TOKEN_VARIABLE } from './client.js'
import { jsonFile } from './json-file.js'
import { groupedStartHook } from './settings.js'
import { setInTable, type Values } from './toml-file.js'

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
  // Older versions cut at 10 KB.
  maxChars: 9000,
  skillsFolder: '.agents/skills',
  lastStep: 'Start Codex in this project, trust the project, and allow the hook under /hooks.',
  edits: (server, hook) => [
    {
      path: '.codex/config.toml',
      apply: (text) => setInTable(text, ['mcp_servers', SERVER_NAME], tableOf(server)),
    },
    jsonFile('.codex/hooks.json', groupedStartHook(hook)),
  ],
}

/** Codex refuses a server that has keys of both kinds, or a `bearer_token` with either. */
function tableOf(server: Launch | Address): Values {
  const [own, others] =
    'url' in server
      ? [{ url: server.url, bearer_token_env_var: TOKEN_VARIABLE }, LAUNCH_KEYS]
      : [{ ...server }, ADDRESS_KEYS]
  const removed = [...others, 'bearer_token'].map((key) => [key, undefined] as const)
  return { ...own, ...Object.fromEntries(removed) }
}
