import { type Client, QUARANTINE } from './client.js'
import { include, jsonFile } from './json-file.js'
import { type Dialect, groupedStartHook, serverEntry } from './settings.js'

const DIALECT: Dialect = { key: 'mcpServers', typed: true, urlKey: 'url', variablePrefix: '' }

export const claude: Client = {
  title: 'Claude Code',
  // It cuts at 25,000 tokens, and in some scripts a character is a token.
  maxChars: 24_000,
  skillsFolder: '.claude/skills',
  lastStep: 'Start Claude Code in this project, and allow the pleach server when it asks.',
  edits: (server, hook) => [
    jsonFile('.mcp.json', ...serverEntry(DIALECT, server)),
    jsonFile(
      '.claude/settings.json',
      groupedStartHook(hook),
      // `Edit` covers every tool that writes files, and `/` is the project's folder.
      include(['permissions', 'deny'], `Edit(/${QUARANTINE}/**)`),
    ),
  ],
}
