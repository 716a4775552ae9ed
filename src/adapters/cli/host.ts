import type { Command } from '../../domain/commands/command.js'
import type { Workspace } from '../../domain/workspace/workspace.js'

/** Which store, and who acts, as far as flags and variables say. */
export interface Target {
  readonly store?: string
  readonly as?: string
}

export type Opened = Pick<Workspace, 'call' | 'close'>

export interface McpFlags {
  readonly tools?: readonly string[]
  readonly readOnly?: boolean
  readonly maxChars?: number
}

/** What the terminal needs from the program around it. */
export interface Host {
  readonly commands: readonly Command[]
  open(target: Target): Opened
  serveMcp(target: Target, flags: McpFlags): Promise<void>
}
