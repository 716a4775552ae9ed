import type { NextStep } from '../../../../ports/index.js'
import type { Opened } from '../host.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { hasTiedList } from './list-place.js'

/** Those whose answer misleads while a plan is missing from the tree. */
const SHOW_THE_PLAN = [
  'brief',
  'ready',
  'list',
  'tree',
  'show',
  'context',
  'search',
  'export',
  'work',
]

/** The step to take if the project lists a plan that this workspace has never synced. */
export async function startHint(
  top: string,
  workspace: Pick<Opened, 'call'>,
): Promise<NextStep | undefined> {
  if (!hasTiedList(top)) return undefined
  // A hint is not worth a failure, and `pleach sync` will name the same one.
  return (await import('./unsynced.js')).unsyncedStep(top, workspace).catch(() => undefined)
}

export async function sayHowToStart({ words }: Subcommand, terminal: Terminal): Promise<void> {
  if (terminal.isJson || !SHOW_THE_PLAN.includes(words)) return

  const hint = await startHint(terminal.host.topOf(terminal.target), terminal.workspace)
  if (hint) terminal.printSteps(terminal.err, [hint])
}
