import type { Client } from './client.js'
import { jsonFile } from './json-file.js'
import { type Dialect, asSessionContext, serverEntry, startHook } from './settings.js'

const DIALECT: Dialect = { key: 'servers', typed: true, urlKey: 'url', variablePrefix: 'env:' }

export const vscode: Client = {
  title: 'VS Code',
  // It cuts at about 8 KB.
  maxChars: 7000,
  skillsFolder: '.github/skills',
  lastStep: 'Open this project in VS Code, and trust the pleach server when it asks.',
  edits: (server, command) => [
    jsonFile('.vscode/mcp.json', ...serverEntry(DIALECT, server)),
    jsonFile(
      '.github/hooks/pleach.json',
      startHook('SessionStart', command, { type: 'command', command }),
    ),
  ],
  wrapBrief: asSessionContext,
}
