/** A program and its arguments, all absolute, so that it starts from any folder. */
export interface Launch {
  readonly command: string
  readonly args: readonly string[]
}

/** An MCP server over HTTP, whose token the client reads from `TOKEN_VARIABLE`. */
export interface Address {
  readonly url: string
}

/**
 * What pleach needs in one file. Takes its text, which is empty for a new file, and returns the new
 * text.
 */
export interface FileEdit {
  /** From the project's folder. */
  readonly path: string
  apply(text: string): string
}

/** A coding agent's program, and where it keeps a project's settings. */
export interface Client {
  readonly title: string
  /** Below the length at which it cuts a tool's answer. */
  readonly maxChars: number
  readonly skillsFolder: string
  /** What the user still has to do. */
  readonly lastStep: string
  /** `hook` is the shell line that prints the brief. */
  edits(server: Launch | Address, hook: string): readonly FileEdit[]
  /** For a client that takes no plain text from a hook. */
  readonly wrapBrief?: (brief: string) => unknown
}

export const SERVER_NAME = 'pleach'
export const TOKEN_VARIABLE = 'PLEACH_TOKEN'
export const QUARANTINE = '.pleach/skills-quarantine'

/** Why a file cannot be edited, as the rest of a sentence that starts with its path. */
export class Unfit extends Error {}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}
