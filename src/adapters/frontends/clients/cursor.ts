import { type Client, GUARDED_FOLDERS, SERVER_NAME, startingPleach } from './client.js'
import { include, jsonFile, setIfAbsent } from './json-file.js'
import { type Dialect, serverEntry, startHook } from './settings.js'

const DIALECT: Dialect = {
  key: 'mcpServers',
  variable: (name) => `\${env:${name}}`,
  inherits: false,
}

export const cursor: Client = {
  title: 'Cursor',
  skillsFolder: '.cursor/skills',
  lastStep: () =>
    "Open this project in Cursor, and turn the pleach server on in Cursor's MCP settings.",
  projectVariable: '${workspaceFolder}',
  edits: ({ server, hook: command }) => [
    startingPleach(jsonFile('.cursor/mcp.json', ...serverEntry(DIALECT, server))),
    startingPleach(
      jsonFile(
        '.cursor/hooks.json',
        setIfAbsent(['version'], 1),
        startHook('sessionStart', command, { command }),
      ),
    ),
    jsonFile(
      '.cursor/cli.json',
      include(['permissions', 'allow'], `Mcp(${SERVER_NAME}:*)`),
      ...GUARDED_FOLDERS.map((folder) => include(['permissions', 'deny'], `Write(${folder}/**)`)),
    ),
  ],
  wrapBrief: (brief) => ({ additional_context: brief }),
}
