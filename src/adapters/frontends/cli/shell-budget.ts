import { typedCall } from '../../../domain/workspace/index.js'
import type { Opened } from './host.js'

/** A coding client cuts what a command prints: Claude Code at 30,000 bytes, three to a character. */
const SHELL_CHARS = 9000

/** The workspace with a smaller budget for each call that gives none. */
export function withShellBudget(workspace: Opened): Opened {
  return {
    call: typedCall<never>((name, args, options) =>
      workspace.call(name, args, { maxChars: SHELL_CHARS, ...options }),
    ),
    backup: (begin) => workspace.backup(begin),
    restore: (begin) => workspace.restore(begin),
    close: () => workspace.close(),
  }
}
