/** The coding clients that pleach can start with nobody at them. */
export const HEADLESS_NAMES = ['claude', 'codex', 'gemini', 'opencode'] as const
export type HeadlessName = (typeof HEADLESS_NAMES)[number]

/** A coding client with more arguments for it, or any program. */
export type Agent =
  | { readonly client: HeadlessName; readonly args: readonly string[] }
  | { readonly command: readonly string[] }

/** What a worker is asked to do. The terminal and the worker share it, and nothing else. */
export interface WorkerRequest {
  readonly agent: Agent
  readonly parallel: number
  /** Stop when nothing is left. */
  readonly drain: boolean
  /** Log what the agent says and does, too. */
  readonly verbose: boolean
  readonly leaseMs: number
  readonly timeoutMs: number
  readonly maxChars: number
  readonly log: (line: string) => void
}

export interface Usage {
  readonly input_tokens: number
  /** Those of the input that were read from a cache. */
  readonly cached_tokens: number
  readonly output_tokens: number
  /** Only where the client or program reports it. */
  readonly cost_usd?: number
}

export interface WorkerReport {
  done: number
  failed: number
  /** Cancelled or lapsed while the program ran. */
  lost: number
  /** The calls that a client did not allow, if there were any. */
  denied?: number
  usage?: Usage
}
