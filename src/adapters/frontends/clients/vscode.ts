import { type Client, startingPleach } from './client.js'
import { jsonFile } from './json-file.js'
import { type Dialect, asSessionContext, serverEntry, startHook } from './settings.js'

const DIALECT: Dialect = { key: 'servers', variable: (name) => `\${env:${name}}`, inherits: true }

export const vscode: Client = {
  title: 'VS Code',
  skillsFolder: '.github/skills',
  lastStep: () => 'Open this project in VS Code, and trust the pleach server when it asks.',
  projectVariable: '${workspaceFolder}',
  edits: ({ server, hook: command }) =>
    [
      jsonFile('.vscode/mcp.json', ...serverEntry(DIALECT, server)),
      jsonFile(
        '.github/hooks/pleach.json',
        startHook('SessionStart', command, { type: 'command', command }),
      ),
    ].map(startingPleach),
  wrapBrief: asSessionContext,
}
