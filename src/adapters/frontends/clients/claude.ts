import { type Client, GUARDED_FOLDERS, SERVER_NAME, startingPleach } from './client.js'
import { include, jsonFile, jsonFileIfThere } from './json-file.js'
import { type Dialect, groupedStartHook, serverEntry, withoutGroupedStartHook } from './settings.js'
import { allowedCommands } from '../kit/client-rights.js'

const DIALECT: Dialect = { key: 'mcpServers', variable: (name) => `\${${name}}`, inherits: true }
const SHARED = '.claude/settings.json'
const PERSONAL = '.claude/settings.local.json'

export const claude: Client = {
  title: 'Claude Code',
  skillsFolder: '.claude/skills',
  lastStep: (isPersonal) =>
    `Start "claude" here and trust the folder. Or, headless: claude --settings ${isPersonal ? PERSONAL : SHARED} -p PROMPT`,
  edits({ server, hook, shellNames, isPersonal }) {
    const allowed = [
      `mcp__${SERVER_NAME}`,
      ...allowedCommands(shellNames).map((command) => `Bash(${command} *)`),
    ]
    const settings = jsonFile(
      isPersonal ? PERSONAL : SHARED,
      groupedStartHook(hook),
      include(['enabledMcpjsonServers'], SERVER_NAME),
      ...allowed.map((rule) => include(['permissions', 'allow'], rule)),
      // `Edit` covers every tool that writes files, and `/` is the project's folder.
      ...GUARDED_FOLDERS.map((folder) => include(['permissions', 'deny'], `Edit(/${folder}/**)`)),
    )
    return [
      startingPleach(jsonFile('.mcp.json', ...serverEntry(DIALECT, server))),
      startingPleach(settings),
      // It runs the hooks of both files.
      jsonFileIfThere(isPersonal ? SHARED : PERSONAL, withoutGroupedStartHook),
    ]
  },
}
