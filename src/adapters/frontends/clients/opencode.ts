import { type Client, SERVER_NAME, TOKEN_VARIABLE } from './client.js'
import { jsonFile, set } from './json-file.js'

export const opencode: Client = {
  title: 'OpenCode',
  maxChars: 16_000,
  skillsFolder: '.opencode/skills',
  lastStep: 'Start OpenCode in this project.',
  edits: (server) => [
    jsonFile(
      'opencode.json',
      set(
        ['mcp', SERVER_NAME],
        'url' in server
          ? {
              type: 'remote',
              ...server,
              headers: { Authorization: `Bearer {env:${TOKEN_VARIABLE}}` },
            }
          : { type: 'local', command: [server.command, ...server.args] },
      ),
    ),
  ],
}
