import { type Client, QUARANTINE } from './client.js'
import { include, jsonFile, setIfAbsent } from './json-file.js'
import { type Dialect, serverEntry, startHook } from './settings.js'

const DIALECT: Dialect = { key: 'mcpServers', typed: true, urlKey: 'url', variablePrefix: 'env:' }

export const cursor: Client = {
  title: 'Cursor',
  // Where it cuts is not published.
  maxChars: 20_000,
  skillsFolder: '.cursor/skills',
  lastStep: "Open this project in Cursor, and turn the pleach server on in Cursor's MCP settings.",
  edits: (server, command) => [
    jsonFile('.cursor/mcp.json', ...serverEntry(DIALECT, server)),
    jsonFile(
      '.cursor/hooks.json',
      setIfAbsent(['version'], 1),
      startHook('sessionStart', command, { command }),
    ),
    jsonFile(
      '.cursor/cli.json',
      setIfAbsent(['permissions', 'allow'], []),
      include(['permissions', 'deny'], `Write(${QUARANTINE}/**)`),
    ),
  ],
  wrapBrief: (brief) => ({ additional_context: brief }),
}
