import { toRefusal } from '../../../domain/workspace/index.js'
import { dispatch } from './dispatch.js'
import type { Host } from './host.js'
import { SUBCOMMANDS } from './subcommands/index.js'
import { Terminal } from './terminal.js'

export type { Host, Target } from './host.js'

/** Runs one command line, and resolves to its exit code. */
export async function runTerminal(argv: readonly string[], host: Host): Promise<number> {
  const terminal = new Terminal(host, SUBCOMMANDS)
  // Already now, so that a command line that cannot be read is refused in JSON too.
  terminal.isJson = argv.includes('--json')
  try {
    await dispatch(argv, terminal)
    return terminal.exitCode
  } catch (error) {
    const refusal = toRefusal(error)
    terminal.refuse(refusal)
    return refusal.exit_code
  } finally {
    await terminal.close()
  }
}
