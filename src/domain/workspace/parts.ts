import type { Store } from '../../ports/index.js'
import type { CallerRef } from '../access/index.js'
import type {
  CallOptions,
  Cause,
  Command,
  OutsideScope,
  Services,
  Via,
  Warn,
} from '../core/index.js'
import type { ChangeListener } from './changes.js'
import type { MiddlewareChain } from './middleware/chain.js'
import type { Repeats } from './middleware/repeats.js'
import type { RunningModules } from './running-modules.js'
import type { Waiting } from './waiting.js'

export interface Parts {
  readonly store: Store
  readonly services: Services
  readonly commands: readonly Command[]
  readonly waiting: Pick<Waiting, 'until' | 'isEnded'>
  readonly modules: Omit<RunningModules, 'start' | 'stop'>
  /** Numbers and prunes the events, in the background. */
  readonly tidyEvents: () => void
  readonly requireActor?: boolean
  readonly onChange?: ChangeListener
  readonly middleware?: MiddlewareChain
  readonly warn?: Warn
  /** Set for a call in a transaction that it shares with others, whose writes go through `whole`. */
  readonly shared?: {
    whole(write: OutsideScope['write']): OutsideScope['write']
    readonly repeats: Repeats
  }
}

export interface Call {
  readonly name: string
  readonly args: unknown
  /** Who acts: the owner, when there is none. */
  readonly actor: CallerRef | undefined
  readonly options: CallOptions
  /** Set for a call that another call, or a run, makes. */
  readonly via?: Via
  /** Timed work, which is the doing of nobody, whoever happens to carry it out. */
  readonly isTimed?: boolean
  /** Set for a call from a script's run. */
  readonly run?: { readonly limitedBy: readonly number[]; readonly cause: Cause }
}
