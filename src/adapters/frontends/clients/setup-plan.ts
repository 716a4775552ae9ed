import { PleachError } from '../../../ports/index.js'
import type { Address, Launch } from './client.js'
import { planExclusion, trackedAmong } from './git-files.js'
import { hookLine } from './hook-line.js'
import { CLIENTS, type Setup } from './index.js'
import type { Installation } from './installation.js'
import { type PlannedFile, planFile, projectText } from './project-files.js'
import { GEMINI_SKILL, SHARED_SKILLS, skillFiles } from './skill.js'

/** What the server and the hook would not work out by themselves. */
export interface StoreChoices {
  readonly agent?: string
  readonly store?: { readonly url: string; readonly hasPath: boolean }
  readonly skillsDirs?: readonly string[]
  readonly drafts?: string
}

/** Every file that connects a client. Making the plan refuses if one of them cannot be edited. */
export interface SetupPlan {
  readonly files: readonly PlannedFile[]
  /** The files that hold a path of this machine or a fixed name. */
  readonly personal: readonly string[]
  readonly isInGit: boolean
  readonly warnings: readonly string[]
  write(): void
}

interface Lines {
  readonly server: Launch | Address
  readonly hookArgs: readonly string[]
  readonly isPersonal: boolean
}

const INSTALL = 'Install this pleach (npm install -g pleach, or -D for the project)'
const TWO_SKILLS = `${GEMINI_SKILL} was left, since it has edits of yours or is behind a link. Gemini CLI reports a conflict until the only copy is in ${SHARED_SKILLS}/pleach.`

export function planSetup(setup: Setup, pleach: Installation, choices: StoreChoices): SetupPlan {
  const { agent, store, skillsDirs = [] } = choices
  const plan = planFiles(setup, pleach, storeLines(setup, pleach, choices))
  const tracked = trackedPersonalFiles(setup, plan)
  if (tracked.length === 0) return plan
  if (!pleach.isPortable) throw wouldBeShared(tracked, INSTALL)
  if (skillsDirs.length > 0) throw wouldBeShared(tracked, 'Leave out --skills-dir')

  // The name is also recorded beside the store, and a variable can name the store.
  const shared = { ...choices, agent: undefined, store: store?.hasPath ? undefined : store }
  const fallback = planFiles(setup, pleach, storeLines(setup, pleach, shared))
  const since = `Since git tracks ${tracked.join(' and ')}`
  const warnings = [
    agent && `${since}, the settings do not hold the name ${agent}. It is kept for this folder.`,
    store?.hasPath &&
      `${since}, the settings do not name the store. Set PLEACH_STORE=${store.url} where the client starts.`,
  ].flatMap((warning) => warning || [])
  return { ...fallback, warnings: [...fallback.warnings, ...warnings] }
}

/** The same for a server at `url`. No file gets the token, only its variable's name. */
export function planRemoteSetup(setup: Setup, pleach: Installation, url: string): SetupPlan {
  const { client, tools, maxChars } = setup
  const query = [
    `client=${client}`,
    ...(tools ? [`tools=${tools.join(',')}`] : []),
    ...(maxChars ? [`max_chars=${maxChars}`] : []),
  ]
  const server = { url: `${url}/mcp?${query.join('&')}` }
  const lines = { server, hookArgs: ['--url', url], isPersonal: !pleach.isPortable }

  const plan = planFiles(setup, pleach, lines)
  const tracked = trackedPersonalFiles(setup, plan)
  if (tracked.length > 0) throw wouldBeShared(tracked, INSTALL)
  return plan
}

function storeLines(setup: Setup, pleach: Installation, choices: StoreChoices): Lines {
  const { client, tools, maxChars } = setup
  const { agent, store, skillsDirs = [], drafts } = choices
  const target = [...flag('--as', agent), ...flag('--store', store?.url)]
  const args = [
    ...pleach.launch.args,
    'mcp',
    ...flag('--client', client),
    ...target,
    ...flag('--project', CLIENTS[client].projectVariable),
    ...skillsDirs.flatMap((dir) => flag('--skills-dir', dir)),
    ...flag('--drafts', drafts),
    ...flag('--tools', tools?.join(',')),
    ...flag('--max-chars', maxChars?.toString()),
  ]
  const hasPaths = !pleach.isPortable || store?.hasPath === true || skillsDirs.length > 0
  return {
    server: { command: pleach.launch.command, args },
    hookArgs: target,
    isPersonal: hasPaths || agent !== undefined,
  }
}

function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [name, value]
}

function planFiles({ client, folder }: Setup, pleach: Installation, lines: Lines): SetupPlan {
  const { launch, shellNames } = pleach
  const { server, hookArgs, isPersonal } = lines
  const { skillsFolder } = CLIENTS[client]
  const hook = hookLine([launch.command, ...launch.args, 'connect', client, '--brief', ...hookArgs])
  const read = (path: string) => projectText(folder, path)

  const files = [
    ...CLIENTS[client].edits({ server, hook, shellNames, isPersonal, read }),
    ...skillFiles(skillsFolder),
  ]
    .map((edit) => planFile(folder, edit))
    .filter(({ state }) => state !== 'absent')
  const personal = files.filter((file) => isPersonal && file.startsPleach).map(({ path }) => path)
  // Such as Claude Code's personal settings, once the hook has moved to the shared ones.
  const leftOver = files.filter((file) => !file.startsPleach).map(({ path }) => path)
  const exclusion = planExclusion(folder, client, personal, leftOver)

  const hasTwoSkills = files.some(({ path, state }) => path === GEMINI_SKILL && state !== 'removed')
  return {
    files,
    personal,
    isInGit: exclusion !== undefined,
    warnings: hasTwoSkills ? [TWO_SKILLS] : [],
    write() {
      exclusion?.write()
      for (const file of files) file.write()
    },
  }
}

/** `info/exclude` does nothing for these. */
function trackedPersonalFiles({ folder }: Setup, { personal }: SetupPlan): string[] {
  return personal.length === 0 ? [] : trackedAmong(folder, personal)
}

function wouldBeShared(tracked: readonly string[], wayOut: string): PleachError {
  return new PleachError(
    'conflict',
    `git tracks ${tracked.join(' and ')}, which would get a path of this machine. Nothing was changed. ${wayOut}, or stop tracking: git rm --cached ${tracked.join(' ')}`,
  )
}
