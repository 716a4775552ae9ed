import type { Readable } from 'node:stream'
import type { Needs } from './agent.js'
import type { Transcript } from './transcript.js'

/** One run of a client. */
export interface Job {
  readonly cwd: string
  readonly prompt: string
  readonly sessionId: string | undefined
  /** The user's own arguments. */
  readonly args: readonly string[]
  /** All the variables that the client will have. */
  readonly env: NodeJS.ProcessEnv
  /** The command of our MCP server, and the names of the variables that it needs. */
  readonly server: {
    readonly command: string
    readonly args: readonly string[]
    readonly variables: readonly string[]
  }
  readonly needs: Needs
  /** The starts of the shell commands that it may run unasked. */
  readonly commands: readonly string[]
}

export interface Start {
  readonly args: readonly string[]
  readonly env?: NodeJS.ProcessEnv
  readonly input: string | Readable
  /** For a client that stays when it has answered: says that it may be ended. */
  readonly over?: AbortSignal
  /** Takes each line of its output that is JSON. One of an unknown shape is passed over. */
  read(event: unknown): void
  /** Takes each line of its standard error. */
  readError?(line: string): void
}

/** How to run a coding client with nobody at it, and how to read what it prints. */
export interface HeadlessClient {
  readonly title: string
  readonly npmPackage: string
  /** The command with which a person signs in. */
  readonly signIn: string
  /** A line of its standard error which says that another copy of it was in its way. */
  readonly collision?: RegExp
  start(job: Job, transcript: Transcript): Start
}
