import { SERVER_VARIABLES } from '../kit/server-variables.js'
import { type Client, GUARDED_FOLDERS, SERVER_NAME, startingPleach } from './client.js'
import { include, jsonFile, remove, set, setIfAbsent, valueAt, when } from './json-file.js'
import { MARK, ownFile } from './own-file.js'
import { type Dialect, asSessionContext, groupedStartHook, serverEntry } from './settings.js'
import { allowedCommands } from '../kit/client-rights.js'
import { SHARED_SKILLS } from './skill.js'

const DIALECT: Dialect = { key: 'mcpServers', variable: (name) => `\${${name}:-}`, inherits: false }
const POLICY = '.gemini/policies/pleach.toml'

const at = (field: string) => [DIALECT.key, SERVER_NAME, field]

export const gemini: Client = {
  title: 'Gemini CLI',
  skillsFolder: SHARED_SKILLS,
  lastStep: () =>
    'Start "gemini" here and trust the folder. It asks again in each worktree outside it. Or, headless, with GEMINI_CLI_TRUST_WORKSPACE=true set: gemini -p PROMPT',
  warningsFor: (env) =>
    SERVER_VARIABLES.filter((name) => /\$[{A-Za-z_]/.test(env[name] ?? '')).map(
      (name) =>
        `${name} holds a $, which Gemini CLI expands on the way to a server. Use a value without one.`,
    ),
  edits: ({ server, hook, shellNames }) => [
    startingPleach(
      jsonFile(
        '.gemini/settings.json',
        // Release 1 wrote `httpUrl`, which is deprecated and wins over `url`.
        when(at('httpUrl'), set(at('url'), '')),
        remove(at('httpUrl')),
        ...serverEntry(DIALECT, server),
        setIfAbsent(at('trust'), true),
        groupedStartHook(hook),
        listPolicy,
      ),
    ),
    ownFile(POLICY, policyOf(shellNames)),
  ],
  wrapBrief: asSessionContext,
}

/** It reads a project's policy only if it is listed, and a list replaces the user's own folder. */
function listPolicy(text: string): string {
  const isFirst = valueAt(text, ['policyPaths', 0]) === undefined
  const listed = isFirst ? include(['policyPaths'], '~/.gemini/policies')(text) : text
  return include(['policyPaths'], POLICY)(listed)
}

/** A command under the setting `tools.allowed` would deny every other command. */
function policyOf(shellNames: readonly string[]): string {
  const slash = String.raw`[/\\]+`
  const folders = GUARDED_FOLDERS.map((folder) => folder.replace('.', '[.]').replace('/', slash))
  return String.raw`# ${MARK}

[[rule]]
toolName = "run_shell_command"
commandPrefix = ${JSON.stringify(allowedCommands(shellNames), null, 2)}
decision = "allow"
priority = 0

[[rule]]
toolName = "activate_skill"
argsPattern = '"name":"pleach"'
decision = "allow"
priority = 0

[[rule]]
toolName = ["write_file", "replace"]
argsPattern = '\x00"file_path":"[^"]*(${folders.join('|')})${slash}'
decision = "deny"
priority = 999
denyMessage = "A person makes a skill live. Draft one with SkillDraft."
`
}
