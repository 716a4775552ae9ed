import type { Command } from '../../../domain/core/index.js'
import type { Workspace } from '../../../domain/workspace/index.js'
import type { NextStep } from '../../../ports/index.js'
import type { PlanReport, PlanRequest } from '../kit/plan-terms.js'
import type { WorkerReport, WorkerRequest } from '../kit/worker-terms.js'

/** Which store, and who acts, as far as flags and variables say. */
export interface Target {
  readonly store?: string
  readonly as?: string
  /** A server, in place of the store. */
  readonly server?: { readonly profile: string } | { readonly url: string; readonly token: string }
  /** Stands in for the current folder, where the project and its store are looked for. */
  readonly project?: string
  readonly skillsDirs?: readonly string[]
  readonly drafts?: 'folder' | 'store'
}

export type Opened = Pick<Workspace, 'call' | 'backup' | 'restore' | 'close'>

export interface McpFlags {
  /** The coding client that starts the server. */
  readonly client?: ClientName
  readonly tools?: readonly string[]
  readonly readOnly?: boolean
  readonly maxChars?: number
  readonly channel?: boolean
}

export const CLIENT_NAMES = ['claude', 'cursor', 'vscode', 'codex', 'gemini', 'opencode'] as const
export type ClientName = (typeof CLIENT_NAMES)[number]

export interface ConnectRequest extends Omit<McpFlags, 'readOnly' | 'channel'> {
  readonly client: ClientName
  readonly agent?: string
  /** Unless given, an agent stays as it is. */
  readonly trusted?: boolean
}

export interface Connected {
  readonly success: true
  readonly client: ClientName
  readonly title: string
  readonly agent: string
  readonly trusted: boolean
  readonly folder: string
  /** One of the two. */
  readonly store?: string
  readonly url?: string
  readonly files: readonly { readonly path: string; readonly state: string }[]
  /** The files that hold a path or a name, and must not be committed. */
  readonly personal: readonly string[]
  /** Says whether the settings can be committed, and why not. */
  readonly sharing: string
  readonly warnings?: readonly string[]
  readonly next: readonly NextStep[]
}

export interface ServeRequest {
  readonly host: string
  readonly port: number
  readonly allowedHosts: readonly string[]
  readonly allowedOrigins: readonly string[]
  readonly requestsPerSecond?: number
  readonly onReady: (ready: { url: string; setup_token: string | null }) => void
}

export interface ConsoleRequest {
  /** With this, it starts a server there, whether or not another one runs. */
  readonly port?: number
  readonly usualPort: number
  readonly browser: boolean
  readonly onReady: (ready: { url: string; link: string; started: boolean }) => void
}

export interface LoginRequest {
  readonly url: string
  readonly token: string
  readonly profile: string
  /** With this, the token is a setup token. */
  readonly setup?: { readonly name?: string; readonly email?: string }
}

export interface LoggedIn {
  readonly success: true
  readonly url: string
  readonly actor: string
  readonly scope: string
  readonly environment: string
  readonly profile: string
  /** Of the file with the profiles. */
  readonly path: string
}

/** What git knows of a worktree. Paths start at its top. */
export interface History {
  readonly top: string
  /** Git's files that change when another branch is checked out, or `unfinished` does. */
  readonly signs: readonly string[]
  /** The folder that all worktrees of the repository share. */
  readonly commonFolder: string
  head(): Promise<string | undefined>
  /** None in a shallow clone, or before the first commit. */
  rootCommit(): Promise<string | undefined>
  /** `dropped`: no branch or worktree has it any more. `unknown`: it was never fetched. */
  standingOf(commit: string): Promise<'merged' | 'apart' | 'dropped' | 'unknown'>
  /** The last commit that HEAD shares with any of these. */
  forkPoint(commits: readonly string[]): Promise<string | undefined>
  bytesAt(commit: string, path: string): Promise<Uint8Array | undefined>
  /** What the file was or will be called, by the renames of any branch and of the index. */
  otherNames(path: string): Promise<string[]>
  /** The branch that workers land on, if it has changes to the file that HEAD lacks. */
  landingOf(path: string): Promise<string | undefined>
  /** What git is in the middle of, such as `a rebase`. */
  unfinished(): string | undefined
}

/** What the terminal needs from the program around it. */
export interface Host {
  readonly commands: readonly Command[]
  /** Whether a coding client's agent runs the command. */
  isAgentShell(): boolean
  open(target: Target): Opened
  /** The folder from which tied files are named. */
  topOf(target: Target): string
  /** None outside git. */
  historyAt(folder: string): Promise<History | undefined>
  serveMcp(target: Target, flags: McpFlags): Promise<void>
  work(target: Target, request: WorkerRequest): Promise<WorkerReport>
  workPlan(target: Target, request: PlanRequest): Promise<PlanReport>
  serve(target: Target, request: ServeRequest): Promise<void>
  openConsole(target: Target, request: ConsoleRequest): Promise<void>
  login(request: LoginRequest): Promise<LoggedIn>
  connect(target: Target, request: ConnectRequest): Promise<Connected>
  /** The brief, in the format that the client takes from a start-up hook. */
  briefForHook(target: Target, client: ClientName): Promise<string>
}
