/** What a worker is asked to do. The terminal and the worker share it, and nothing else. */
export interface WorkerRequest {
  readonly command: readonly string[]
  readonly parallel: number
  /** Stop when nothing is left. */
  readonly drain: boolean
  readonly leaseMs: number
  readonly timeoutMs: number
  readonly maxChars: number
  readonly log: (line: string) => void
}

export interface WorkerReport {
  done: number
  failed: number
  /** Cancelled or lapsed while the program ran. */
  lost: number
}
