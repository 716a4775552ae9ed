import type { Client } from './client.js'
import { jsonFile } from './json-file.js'
import { asSessionContext, serverEntry, startHook } from './settings.js'

export const vscode: Client = {
  title: 'VS Code',
  // It cuts at about 8 KB.
  maxChars: 7000,
  skillsFolder: '.github/skills',
  lastStep: 'Open this project in VS Code, and trust the pleach server when it asks.',
  edits: (server, command) => [
    jsonFile('.vscode/mcp.json', ...serverEntry('servers', { type: 'stdio', ...server })),
    jsonFile(
      '.github/hooks/pleach.json',
      startHook('SessionStart', command, { type: 'command', command }),
    ),
  ],
  wrapBrief: asSessionContext,
}
