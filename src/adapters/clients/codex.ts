import { type Client, SERVER_NAME } from './client.js'
import { jsonFile } from './json-file.js'
import { groupedStartHook } from './settings.js'
import { setInTable } from './toml-file.js'

export const codex: Client = {
  title: 'Codex',
  // Older versions cut at 10 KB.
  maxChars: 9000,
  skillsFolder: '.agents/skills',
  lastStep: 'Start Codex in this project, trust the project, and allow the hook under /hooks.',
  edits: ({ command, args }, hook) => [
    {
      path: '.codex/config.toml',
      apply: (text) => setInTable(text, ['mcp_servers', SERVER_NAME], { command, args }),
    },
    jsonFile('.codex/hooks.json', groupedStartHook(hook)),
  ],
}
