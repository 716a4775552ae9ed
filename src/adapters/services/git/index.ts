import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import {
  type Git,
  PleachError,
  type Repository,
  type RepositoryOptions,
} from '../../../ports/index.js'
import { fieldsOf, GitCommand, reasonIn } from './command.js'
import { digestOf, textAt, writeWhole } from './files.js'
import { DEFAULT_TARGET } from './default-target.js'
import { LocalTarget } from './local-target.js'
import { RemoteTarget } from './remote-target.js'
import { GitRepository } from './repository.js'
import { commitAt, locked, type Site } from './site.js'

export { dropRepositoryVariables } from './command.js'

const OLDEST = { major: 2, minor: 34 }
const IDENTITY = { 'user.name': 'pleach', 'user.email': 'pleach@localhost' }

/** The port on the `git` command. Worktrees go in `stateFolder`, by default the user's. */
export function systemGit(stateFolder?: string): Git {
  return { open: (options) => open(options, stateFolder) }
}

async function open(options: RepositoryOptions, stateFolder?: string): Promise<Repository> {
  const { folder, into = DEFAULT_TARGET, remote } = options
  const site = await findSite(resolve(folder), stateFolder)
  await requireBranchName(site.git, into)

  const address = remote === undefined ? await idOf(site) : await addressOf(site.git, remote)
  const target =
    remote === undefined ? new LocalTarget(site, into) : new RemoteTarget(site, into, remote)
  const own = await commitAt(site.git, 'HEAD')
  const exists =
    target instanceof RemoteTarget ? await target.fetchHead() : await commitAt(site.git, target.ref)

  if (!exists) {
    if (own === undefined)
      throw new PleachError(
        'invalid',
        `The repository at ${site.git.folder} has no commit to start from. Commit your files first.`,
      )
    await target.create(own)
  }

  const notes = [
    ...(exists ? [] : [`Made the new branch ${into} from HEAD.`]),
    ...(own === undefined ? [] : await notesOn(site.git, into, target.ref)),
  ]
  return new GitRepository(site, target, { place: digestOf(`${address} ${into}`), into, notes })
}

async function findSite(folder: string, stateFolder: string | undefined): Promise<Site> {
  const git = new GitCommand(folder)
  const version = await git.run(['version'])
  const [major = 0, minor = 0] = (version.match(/\d+/g) ?? []).map(Number)
  if (major < OLDEST.major || (major === OLDEST.major && minor < OLDEST.minor))
    throw new PleachError(
      'invalid',
      `This is ${version}. Install git ${OLDEST.major}.${OLDEST.minor} or later.`,
    )

  const found = await git.try([
    'rev-parse',
    '--path-format=absolute',
    '--git-common-dir',
    '--git-dir',
  ])
  if (!found.ok)
    throw new PleachError(
      'invalid',
      found.errors.includes('not a git repository')
        ? `${folder} is not in a git repository. Start in one, or run git init and commit your files.`
        : `git cannot use ${folder}: ${reasonIn(found.errors)}`,
    )
  const [common = '', gitDir = ''] = found.out.split('\n')
  const top = await git.try(['rev-parse', '--show-toplevel'])

  const set = fieldsOf((await git.try(['config', '-z', '--get-regexp', '^user\\.'])).out)
  const identity = Object.entries(IDENTITY)
    .filter(([key]) => !set.some((entry) => entry.startsWith(`${key}\n`) && entry !== `${key}\n`))
    .map(([key, value]) => `${key}=${value}`)

  const home = makeHome(common, stateFolder)
  return { git: new GitCommand((top.ok && top.out) || gitDir, identity), common, gitDir, home }
}

function makeHome(common: string, stateFolder: string | undefined): string {
  const state = stateFolder ?? (process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'))
  const project = basename(basename(common).startsWith('.') ? dirname(common) : common)
  const name = `${project.replace(/[^\w-]+/g, '-').slice(0, 30)}-${digestOf(common)}`
  const home = join(state, 'pleach', 'repositories', name)
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
    return realpathSync(home)
  } catch (cause) {
    throw new PleachError(
      'invalid',
      `No worktree can be made in ${home}. Make it writable, or set XDG_STATE_HOME.`,
      { cause },
    )
  }
}

async function requireBranchName(git: GitCommand, into: string): Promise<void> {
  const isOdd = /^(-|refs\/|pleach\/task-|(HEAD|@|pleach)$)|[\0=]/.test(into)
  if (isOdd || !(await git.try(['check-ref-format', `refs/heads/${into}`])).ok)
    throw new PleachError(
      'invalid',
      `Work cannot land on ${JSON.stringify(into)}. Give --into a branch's name, such as main.`,
    )

  if (await commitAt(git, 'refs/heads/pleach'))
    throw new PleachError(
      'conflict',
      'The branch "pleach" keeps git from making branches under pleach/. Rename it: git branch -m pleach NAME',
    )
}

/** Kept in the repository, since a machine's name changes and two machines may have one path. */
function idOf(site: Site): Promise<string> {
  const path = join(site.common, 'pleach-id')
  return locked(site, 'id', async () => {
    const id = textAt(path) || randomUUID()
    if (textAt(path) !== id) writeWhole(path, id)
    return id
  })
}

/** The same for a remote's SSH and HTTPS addresses, whoever signs in. */
async function addressOf(git: GitCommand, remote: string): Promise<string> {
  const remotes = (await git.run(['remote'])).split('\n').filter(Boolean)
  if (!remotes.includes(remote) || remote.startsWith('-')) {
    const next = remotes.length > 0 ? `It has: ${remotes.join(', ')}.` : 'Add one: git remote add'
    const name = JSON.stringify(reasonIn(remote))
    throw new PleachError('not_found', `This repository has no remote ${name}. ${next}`)
  }

  const url = await git.run(['remote', 'get-url', remote])
  const path = resolve(git.folder, url.replace(/^file:\/\//, ''))
  if (existsSync(path)) return realpathSync(path)
  return url
    .replace(/^\w+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?|^(?:[^/]*@)?([^/:]+):\/?/, '$1$2/')
    .replace(/\/+/g, '/')
    .replace(/(\.git)?\/?$/, '')
}

async function notesOn(git: GitCommand, into: string, ref: string): Promise<string[]> {
  const edits = await git.try(['status', '--porcelain', '--untracked-files=no'])
  const ahead = Number(await git.run(['rev-list', '--count', `${ref}..HEAD`, '--']))
  const commits = ahead === 1 ? '1 commit' : `${ahead} commits`
  return [
    ...(edits.out ? [`Agents start from ${into}, and do not see your uncommitted edits.`] : []),
    ...(ahead > 0
      ? [
          `Agents start from ${into}, which lacks ${commits} of your HEAD. Merge yours into it first, if they need that.`,
        ]
      : []),
  ]
}
