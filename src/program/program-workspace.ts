import { existsSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Target } from '../adapters/frontends/cli/host.js'
import { TIED_LIST } from '../adapters/frontends/cli/sync/list-place.js'
import { logFault } from '../adapters/frontends/kit/fault-log.js'
import { skillFolders } from '../adapters/services/skill-folders/resolve-sources.js'
import { failsafeYaml } from '../adapters/services/yaml/index.js'
import {
  defaultStorePath,
  gitWorkTree,
  keepOutOfGit,
  localStorePath,
  upward,
} from '../adapters/stores/location/default-store.js'
import { placeOf } from '../adapters/stores/location/store-url.js'
import { idOf, parseDuration, quoted, type UpgradeReport } from '../domain/core/index.js'
import { ensureAgent } from '../domain/team/index.js'
import { PleachError, type SkillServices } from '../ports/index.js'
import { type LazyOptions, LazyWorkspace } from './lazy-workspace.js'
import { type Starter, whoActs } from './who-acts.js'

type Log = Pick<LazyOptions, 'onCreated' | 'onFault'>

const PLAIN_LOG: Log = {
  onCreated: (path) => process.stderr.write(`Created a workspace in ${path}\n`),
  onFault: logFault,
}

export function storeOf(target: Target): string {
  return target.store ?? defaultStorePath(startFolder(target))
}

export function projectOf(target: Target): string {
  const folder = startFolder(target)
  return gitWorkTree(folder) ?? folder
}

/** The worktree. Outside git, the nearest folder upward with a workspace or a list of tied files. */
export function topOf(target: Target): string {
  const folder = startFolder(target)
  const isTop = (place: string) =>
    existsSync(join(place, TIED_LIST)) || existsSync(localStorePath(place))
  return gitWorkTree(folder) ?? upward(folder).find(isTop) ?? folder
}

function startFolder({ project }: Target): string {
  return project === undefined ? process.cwd() : resolve(requireFolder(project, '--project'))
}

function requireFolder(path: string, flag: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return path
  throw new PleachError('not_found', `There is no folder "${path}". Check ${flag}.`)
}

/** For a command, or for the server or hook of the client that `starter` names. */
export function openAs(target: Target, starter?: Starter): LazyWorkspace {
  const store = placeOf(storeOf(target))
  return lazily(target, whoActs({ as: target.as, store, from: startFolder(target) }, starter))
}

export function openAsOwner(target: Target, log: Log): LazyWorkspace {
  return lazily(target, undefined, log)
}

export function openAsAgent(target: Target, name: string): LazyWorkspace {
  return lazily(target, (team) => ensureAgent(team, name))
}

function sayUpgraded({ from, to, copy }: UpgradeReport): void {
  const change = from === to ? `within format ${to}` : `from format ${from} to ${to}`
  const wayBack = copy
    ? `The store as it was is in ${copy}. To go back, stop every pleach and put that in the store's place (see docs/upgrading.md). Otherwise delete it when you like.`
    : 'To go back, restore an earlier backup with the earlier pleach.'
  process.stderr.write(
    `Upgraded the store ${change}. An earlier pleach can no longer use it: restart any that is running.\n${wayBack}\n`,
  )
}

function lazily(target: Target, actor: LazyOptions['actor'], log = PLAIN_LOG): LazyWorkspace {
  return new LazyWorkspace({
    store: storeOf(target),
    claimLapseMs: claimLapseMs(),
    skills: skillsOf(target),
    taskId: idOf(process.env.PLEACH_TASK),
    actor,
    onUpgrade: sayUpgraded,
    onCreated(path) {
      keepOutOfGit(path)
      log.onCreated(path)
    },
    onFault: log.onFault,
  })
}

function claimLapseMs(): number | undefined {
  const text = process.env.PLEACH_CLAIM_LAPSE
  if (!text) return undefined
  const milliseconds = Math.round(parseDuration(text) ?? 0)
  if (milliseconds > 0 && Number.isSafeInteger(milliseconds)) return milliseconds
  throw new PleachError(
    'invalid',
    `PLEACH_CLAIM_LAPSE is ${quoted(text)}. Set it to a time above zero, such as 30m, 2h or 1d.`,
  )
}

function skillsOf(target: Target): SkillServices {
  const dirs = target.skillsDirs?.map((dir) => requireFolder(dir, '--skills-dir'))
  return {
    ...skillFolders({ dirs, project: projectOf(target), home: homedir(), yaml: failsafeYaml }),
    drafts: target.drafts,
  }
}
