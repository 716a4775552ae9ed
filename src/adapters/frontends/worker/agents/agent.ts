import type { Agent, Usage } from '../../kit/worker-terms.js'

/** A client's conversation, which a later run in the same folder can go on with. */
export interface Session {
  readonly id: string
  /** All that it has used, for a client that reports only running totals. */
  readonly usage?: Usage
}

/** What a sandbox must grant for `pleach` to reach the workspace from inside it. */
export interface Needs {
  readonly folder?: string
  readonly network?: boolean
}

/** How a client reaches the workspace. Who it is there, and any secret, is in the variables. */
export interface Reach {
  /** What starts pleach itself, from any folder. */
  readonly program: readonly string[]
  /** More arguments for `pleach mcp`. */
  readonly serverArgs: readonly string[]
  readonly needs: Needs
}

export interface AgentRun {
  readonly agent: Agent
  readonly cwd: string
  readonly prompt: string
  /** If the session is gone, a new one starts with the whole `prompt`. A plain program has none. */
  readonly resume?: { readonly session: Session; readonly prompt: string }
  /** Laid over our own environment. */
  readonly env: Readonly<Record<string, string>>
  readonly reach: Reach
  /** A shell line of the user's that a client may run unasked, as far as it is plain words. */
  readonly mayRun?: string
  readonly timeoutMs: number
  /** Ends the agent. */
  readonly signal: AbortSignal
  /** Gets what the agent says and does as it goes, in whole lines and without secrets. */
  readonly onLog?: (text: string) => void
}

export interface Failure {
  /** All but `other` are no fault of the work: any other prompt would fail too. */
  readonly kind: 'rate-limited' | 'signed-out' | 'not-started' | 'other'
  /** Whole sentences, without secrets. */
  readonly message: string
}

export interface AgentResult {
  /** A program's output, or a client's last message. It may be empty. */
  readonly reply: string
  readonly failure?: Failure
  readonly session?: Session
  /** Of this run alone. */
  readonly usage?: Usage
  /** The calls that the client did not allow, without secrets. */
  readonly denied: readonly string[]
  /** The end of its standard error, without secrets. */
  readonly errors: string
}
