import { PleachError } from '../../../../ports/index.js'
import type { Args } from '../subcommand.js'
import type { Terminal } from '../terminal.js'
import { printAsJson, printOutcome } from '../views/sync/outcomes.js'
import { exitCodeOf, type Outcome } from './outcome.js'
import type { Plan } from './plans.js'
import { readRequest } from './request.js'
import { eachPlan } from './round.js'
import { syncPlan } from './sync-plan.js'
import { changeTiedList } from './tied-list.js'
import { watch } from './watch.js'

export async function runSync(args: Args, terminal: Terminal): Promise<void> {
  const request = readRequest(args)
  if (request.watch) return watch(request, terminal)

  const work = (plan: Plan) =>
    request.untie ? untie(plan, terminal) : syncPlan(plan, request, terminal)
  const outcomes: Outcome[] = []
  for await (const outcome of eachPlan(request, terminal, work)) {
    outcomes.push(outcome)
    if (!terminal.isJson) printOutcome(outcome, request, terminal)
  }

  terminal.exitCode = exitCodeOf(outcomes, request.check === true)
  if (terminal.isJson) printAsJson(outcomes, terminal.exitCode, terminal)
}

async function untie(
  { project, file, path, tie, listed }: Plan,
  { workspace }: Terminal,
): Promise<Outcome> {
  if (!tie && !listed)
    throw new PleachError(
      'not_found',
      `${path} is not tied to the tree. pleach sync_list shows the files that are.`,
    )

  if (tie) await workspace.call('sync_untie', { file: tie.file, repository: project.repository })
  const isListChanged =
    listed !== undefined && (await changeTiedList(project.top, { drop: listed.file }))
  return { kind: 'untied', file, path, isListChanged }
}
