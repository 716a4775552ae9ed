export interface ScriptFault {
  readonly message: string
  /** In the script as it was written; 0 where that is not known. */
  readonly line: number
}

/** One use of `ctx`. */
export interface ScriptCall {
  /** Such as `call` or `files.put`. */
  readonly method: string
  /** A JSON array. */
  readonly args: string
  readonly line: number
  /** The script's clock when it was made. */
  readonly at: number
}

/** What a script did until it had to wait. */
export interface ScriptProgress {
  readonly calls: readonly ScriptCall[]
  /** Set once its function has settled, or it has crossed a cap. The result is JSON. */
  readonly end?: { readonly result: string } | { readonly fault: ScriptFault }
}

export interface ScriptStart {
  readonly source: string
  /** JSON. */
  readonly input: string
  readonly now: number
  readonly seed: string
}

/** A script that is running. Given the same answers and times, it does the same again. */
export interface Machine {
  start(): Promise<ScriptProgress>
  /** Settles the oldest open call with JSON, as its value or as the fields of its error. */
  answer(outcome: {
    readonly ok: boolean
    readonly json: string
    readonly now: number
  }): Promise<ScriptProgress>
  /** Ends it at once, also in the middle of a loop. What was waited for then gives a fault. */
  dispose(): void
}

/** Runs scripts with caps on memory and time, away from the caller's event loop. */
export interface Sandbox {
  /** What keeps the source from running, found without running it. */
  check(source: string): Promise<ScriptFault | undefined>
  load(start: ScriptStart): Promise<Machine>
}
