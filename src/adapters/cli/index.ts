import { toRefusal } from '../../domain/workspace/refusals.js'
import { dispatch } from './dispatch.js'
import { SHORT_FORMS } from './forms.js'
import type { Host } from './host.js'
import { Session } from './session.js'

export type { Host, Target } from './host.js'

/** Runs one command line, and resolves to its exit code. */
export async function runTerminal(argv: readonly string[], host: Host): Promise<number> {
  const session = new Session(host, SHORT_FORMS)
  // Already now, so that a command line that cannot be read is refused in JSON too.
  session.isJson = argv.includes('--json')
  try {
    await dispatch(argv, session)
    return session.exitCode
  } catch (error) {
    const refusal = toRefusal(error)
    session.refuse(refusal)
    return refusal.exit_code
  } finally {
    await session.close()
  }
}
