import type { FaultListener } from '../../../../domain/core/index.js'
import type { ArgsOf, BuiltInCommand, Workspace } from '../../../../domain/workspace/index.js'
import type { Repository } from '../../../../ports/index.js'
import type { PlanRequest } from '../../kit/plan-terms.js'
import type { Agent } from '../../kit/worker-terms.js'
import type { Reach } from '../agents/agent.js'
import type { Leftovers } from './leftovers.js'
import type { Pause } from './pause.js'

export type ArgsFor<Name> = ArgsOf<Extract<BuiltInCommand, { readonly name: Name }>>

/** An agent's program, with the variables by which it reaches the workspace. */
export interface Player {
  readonly agent: Agent
  readonly env: Readonly<Record<string, string>>
}

export interface PlanOptions extends PlanRequest, Player {
  readonly call: Workspace['call']
  readonly repository: Repository
  readonly reach: Reach
  /** The client that the worker runs for reviews. `review` is then its agent's name. */
  readonly reviewer?: Player
  /** The first wait for a client that cannot work. Each further one is twice as long. */
  readonly pauseMs: number
  /** Begin no more steps. */
  readonly stop: AbortSignal
  /** End the running steps too. */
  readonly kill: AbortSignal
  readonly onFault: FaultListener
}

/** What the parts of one worker share. */
export interface Plan extends PlanOptions {
  /** What every `attempt_next` of this worker says. */
  readonly asked: ArgsFor<'attempt_next'>
  readonly pause: Pause
  readonly leftovers: Leftovers
  /** By attempt, the work that has passed this worker's check. Another worker's may have differed. */
  readonly passed: Map<number, string>
}
