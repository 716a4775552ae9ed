import { type Reader, type Store, StoreError } from '../../ports/index.js'
import {
  type CallerRef,
  callerRef,
  OWNER_ID,
  requireCaller,
  requireOperator,
} from '../access/index.js'
import {
  type CallOptions,
  checkCommandNames,
  type Command,
  type EventKind,
  EventRecorder,
  type FirstUse,
  numberEvents,
  openStore,
  pruneEvents,
  type Services,
  type UpgradeReport,
  type Warn,
} from '../core/index.js'
import { restoreBackup, writeBackup } from '../upkeep/index.js'
import { catalogOf, type Selection, withoutReplaced } from './catalog.js'
import type { ChangeListener } from './changes.js'
import { refuseNoActor } from './gates.js'
import { type Ambient, HostTransactions } from './host-transactions.js'
import type { MiddlewareChain } from './middleware/chain.js'
import type { Parts } from './parts.js'
import { runCall, runScope } from './pipeline.js'
import { toRefusal } from './refusals.js'
import { RunningModules } from './running-modules.js'
import { toolsOf } from './tools/agent-tools.js'
import { Waiting } from './waiting.js'
import { eventsOf } from './workspace-events.js'
import { typedCall, type Workspace } from './workspace.js'

export interface Setup<Own extends Command> extends Selection {
  readonly store: Store
  readonly services: Services
  readonly ambient: Ambient
  readonly commands: readonly Own[]
  readonly requireActor?: boolean
  readonly onChange?: ChangeListener
  readonly middleware?: MiddlewareChain
  readonly warn?: Warn
  readonly onUpgrade?: (report: UpgradeReport) => void
}

/** Opens the store and, on its first use, creates the owner. */
export async function startWorkspace<Own extends Command>({
  store: unopened,
  services,
  commands: own,
  modules: hosted,
  without,
  onUpgrade,
  ambient,
  ...host
}: Setup<Own>): Promise<Workspace<Own>> {
  const { modules, format, commands: offered } = catalogOf({ modules: hosted, without })
  const commands = withoutReplaced([...offered, ...own], modules)
  checkCommandNames(commands)
  const runningModules = new RunningModules(modules)
  let store = unopened
  try {
    store = await openStore(unopened, format, onUpgrade)
    for (const { firstUse } of modules)
      if (firstUse) await runFirstUse(store, firstUse, runningModules.events, services)
  } catch (error) {
    await store.close()
    throw toRefusal(error)
  }

  const transactions = new HostTransactions(ambient)
  store = transactions.guard(store)
  const closing = new AbortController()
  const tidySoon = tidier(store, services, closing.signal)
  const parts = {
    ...host,
    store,
    services,
    commands,
    waiting: new Waiting(store, services.clock),
    modules: runningModules,
    tidyEvents: () => void tracked(tidySoon()),
  }
  parts.modules.start({
    system: runScope(parts, OWNER_ID, undefined),
    actAs: (actor, limitedBy, cause) => runScope(parts, actor, { limitedBy, cause }),
    captureContext: parts.middleware?.context.capture,
  })
  const running = new Set<Promise<unknown>>()

  const tracked = <T>(work: Promise<T>): Promise<T> => {
    const result = work.finally(() => running.delete(result))
    running.add(result)
    return result
  }

  const refuseInside = (what: string): void => {
    parts.middleware?.refuseInTransaction(what)
    transactions.refuseInside()
  }

  const callAs =
    (actor: CallerRef | undefined) =>
    async (name: string, args?: unknown, options: CallOptions = {}) => {
      // Before it can join work that other callers share, and wait for that or fail it.
      refuseInside(name)
      return tracked(runCall(parts, { name, args, actor, options }))
    }

  const view = (actor: CallerRef | undefined): Workspace<Own> => ({
    commands,
    call: typedCall<Own>(callAs(actor)),
    backup: (begin) =>
      tracked(
        asOperator(parts, actor, (check) =>
          store.read(async (tx) => check(tx).then(() => writeBackup(tx, format, begin()))),
        ),
      ),
    restore: (begin) =>
      tracked(
        asOperator(parts, actor, (check) =>
          restoreBackup({ store, format, modules, check, clock: services.clock }, begin),
        ),
      ),
    events: (options) => eventsOf(parts, typedCall<never>(callAs(actor)), options),
    transaction: (body, options) => tracked(transactions.run(parts, actor, body, options)),
    tools: toolsOf(parts, callAs(actor)),
    tick: () => typedCall<never>(callAs(String(OWNER_ID)))('tick'),
    as: (other) => view(callerRef(other)),
    async close() {
      refuseInside('close')
      const stopped = parts.modules.stop()
      parts.waiting.end()
      closing.abort()
      await stopped
      await Promise.allSettled(running)
      await store.close()
    },
  })
  return view(undefined)
}

/** A tidying that is yet to begin serves for all that are asked for until then. */
function tidier(store: Store, services: Services, closing: AbortSignal): () => Promise<void> {
  let isPlanned = false
  return async () => {
    if (isPlanned) return
    isPlanned = true
    // The caller goes first: a host that shares its connection may use it once the call has answered.
    await services.clock.sleep(0, closing)
    isPlanned = false
    await tidyEvents(store, services)
  }
}

async function tidyEvents(store: Store, { clock, onFault }: Services): Promise<void> {
  try {
    await numberEvents(store)
    await pruneEvents(store, clock.now())
  } catch (error) {
    // A store that is busy, closed or out of reach is tidied the next time.
    if (!(error instanceof StoreError && error.kind === 'unavailable')) onFault?.(error)
  }
}

async function runFirstUse(
  store: Store,
  firstUse: FirstUse,
  kinds: readonly EventKind[],
  { clock }: Services,
): Promise<void> {
  if (await store.read((tx) => firstUse.isDone(tx))) return
  await store.write(async (tx) => {
    // Another process may have been quicker.
    if (await firstUse.isDone(tx)) return
    const recorder = new EventRecorder(tx, kinds)
    await firstUse.run(recorder.tx, clock.now())
    await recorder.save(clock.now())
  })
}

/** For work on the whole store, which gets the check to make inside its transaction. */
async function asOperator<T>(
  parts: Parts,
  actor: CallerRef | undefined,
  work: (check: (tx: Reader) => Promise<void>) => Promise<T>,
): Promise<T> {
  try {
    refuseNoActor(parts, actor)
    parts.middleware?.refuseInTransaction('backup or restore')
    return await work(async (tx) => requireOperator(await requireCaller(tx, actor)))
  } catch (error) {
    throw toRefusal(error)
  }
}
