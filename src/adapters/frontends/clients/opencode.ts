import {
  type Address,
  type Client,
  GUARDED_FOLDERS,
  type Launch,
  SERVER_NAME,
  startingPleach,
  TOKEN_VARIABLE,
} from './client.js'
import {
  type JsonChange,
  jsonFile,
  jsonFileIfThere,
  remove,
  set,
  setIfAbsent,
  valueAt,
  when,
} from './json-file.js'
import { MARK, ownFile } from './own-file.js'
import { allowedCommands } from '../kit/client-rights.js'
import { SHARED_SKILLS } from './skill.js'

/** Of each pair it reads both, and the second wins. So does the second pair over the first. */
const SHARED = ['opencode.json', 'opencode.jsonc'] as const
const PERSONAL = ['.opencode/opencode.json', '.opencode/opencode.jsonc'] as const

const at = (...path: string[]) => ['mcp', SERVER_NAME, ...path]

export const opencode: Client = {
  title: 'OpenCode',
  skillsFolder: SHARED_SKILLS,
  lastStep: () => 'Start "opencode" here. Or, headless: opencode run PROMPT',
  edits({ server, hook, shellNames, isPersonal, read }) {
    const [plain, commented] = isPersonal ? PERSONAL : SHARED
    const settings = jsonFile(
      read(commented) ? commented : plain,
      // It would write this line into the file itself.
      setIfAbsent(['$schema'], 'https://opencode.ai/config.json'),
      ...serverEntry(server),
      ...permissions(shellNames),
    )
    return [
      startingPleach(settings),
      startingPleach(ownFile('.opencode/plugins/pleach.js', pluginOf(hook))),
      ...(isPersonal ? [] : PERSONAL.map((path) => jsonFileIfThere(path, remove(at())))),
    ]
  },
}

/** A local server gets OpenCode's whole environment. */
function serverEntry(server: Launch | Address): JsonChange[] {
  const isRemote = 'url' in server
  const fields = isRemote
    ? { type: 'remote', url: server.url, oauth: false }
    : { type: 'local', command: [server.command, ...server.args] }
  const bearer = `Bearer {env:${TOKEN_VARIABLE}}`
  return [
    when(at(isRemote ? 'command' : 'url'), set(at(), fields)),
    ...Object.entries(fields).map(([field, value]) => set(at(field), value)),
    ...(isRemote ? [set(at('headers', 'Authorization'), bearer)] : []),
  ]
}

/**
 * The last rule that matches wins. Under the plain keys, ours would take the place of a user's
 * `"bash": "ask"` or `"edit": "ask"`, and so allow everything else.
 */
function permissions(shellNames: readonly string[]): JsonChange[] {
  const rule = (path: string[], action: string) => setIfAbsent(['permission', ...path], action)
  return [
    spellOutPermission,
    rule([`${SERVER_NAME}_*`], 'allow'),
    ...allowedCommands(shellNames).map((command) => rule(['bash*', `${command} *`], 'allow')),
    ...GUARDED_FOLDERS.map((folder) => rule(['edit*', `*${folder}/*`], 'deny')),
  ]
}

/** One word may stand for all permissions. */
function spellOutPermission(text: string): string {
  const all = valueAt(text, ['permission'])
  return typeof all === 'string' ? set(['permission'], { '*': all })(text) : text
}

/** OpenCode has plugins in place of hooks. */
function pluginOf(hook: string): string {
  return `// ${MARK}
import { exec } from 'node:child_process'

const BRIEF = ${JSON.stringify(hook)}

// Gives each session the brief as it was when the session began.
export const Pleach = async ({ directory }) => {
  const briefs = new Map()
  const readBrief = () =>
    new Promise((resolve) => {
      exec(BRIEF, { cwd: directory, timeout: 60_000 }, (error, brief) =>
        resolve(error ? \`pleach gave no brief. \${error.message}\` : brief),
      )
    })

  return {
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (!sessionID) return
      if (!briefs.has(sessionID)) briefs.set(sessionID, readBrief())
      system.push(await briefs.get(sessionID))
    },
  }
}
`
}
