/** A program and its arguments. */
export interface Launch {
  readonly command: string
  readonly args: readonly string[]
}

/** An MCP server over HTTP, whose token the client reads from `TOKEN_VARIABLE`. */
export interface Address {
  readonly url: string
}

/** What pleach needs in one file. */
export interface FileEdit {
  /** From the project's folder. */
  readonly path: string
  /** Whether it gets the line that starts pleach, and so any path or name in that line. */
  readonly startsPleach?: boolean
  /** An empty text stands for no file, both as given and as returned. */
  apply(text: string): string
}

/** What a client's settings have to say. */
export interface Wiring {
  readonly server: Launch | Address
  /** The shell line that prints the brief. */
  readonly hook: string
  /** How an agent starts pleach in its shell: `pleach`, `npx pleach`. */
  readonly shellNames: readonly string[]
  /** Whether the server or the hook holds a path of this machine, or a fixed name. */
  readonly isPersonal: boolean
  /** The text of a file in the project, which is empty if there is none. */
  readonly read: (path: string) => string
}

/** A coding agent's program, and where it keeps a project's settings. */
export interface Client {
  readonly title: string
  readonly skillsFolder: string
  /** What no project's settings can grant. */
  lastStep(isPersonal: boolean): string
  /** What it will get wrong about these variables. */
  readonly warningsFor?: (env: NodeJS.ProcessEnv) => string[]
  /** Stands for the project's folder in arguments, if the client may start a server elsewhere. */
  readonly projectVariable?: string
  edits(wiring: Wiring): readonly FileEdit[]
  /** For a client that takes no plain text from a hook. */
  readonly wrapBrief?: (brief: string) => unknown
}

export { GUARDED_FOLDERS, SERVER_NAME } from '../kit/client-rights.js'

export const TOKEN_VARIABLE = 'PLEACH_TOKEN'

export function startingPleach(edit: FileEdit): FileEdit {
  return { ...edit, startsPleach: true }
}

/** Why a file cannot be edited, as the rest of a sentence that starts with its path. */
export class Unfit extends Error {}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}
