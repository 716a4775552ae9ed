import type { Store } from '../../ports/index.js'
import type { Cause } from '../commands/cause.js'
import type { Command } from '../commands/command.js'
import type { CallOptions, Services } from '../commands/scope.js'
import type { Driver } from '../runs/driver.js'
import type { ScheduleWatch } from '../runs/schedule-watch.js'
import type { ChangeListener } from './changes.js'
import type { Waiting } from './waiting.js'

export interface Parts {
  readonly store: Store
  readonly services: Services
  readonly commands: readonly Command[]
  readonly waiting: Waiting
  readonly driver: Driver
  readonly scheduleWatch: ScheduleWatch
  readonly requireActor?: boolean
  readonly onChange?: ChangeListener
}

export interface Call {
  readonly name: string
  readonly args: unknown
  /** Who acts: the owner, when there is none. */
  readonly actor: string | undefined
  readonly options: CallOptions
  /** Of a call from a script's run. */
  readonly run?: { readonly limitedBy: readonly number[]; readonly cause: Cause }
}
