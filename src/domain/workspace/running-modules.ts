import type { Store } from '../../ports/index.js'
import {
  type EventKind,
  type Happening,
  hasOldEvents,
  isoTime,
  type Module,
  type ModuleHost,
  type OutsideScope,
  pruneEvents,
  type Scope,
  type Tick,
} from '../core/index.js'

/** The modules of one open workspace, each with what it keeps in memory. */
export class RunningModules {
  private readonly states = new Map<Module, unknown>()

  readonly events: readonly EventKind[]
  /** The few that have a hook in every write. */
  readonly aroundWrites: readonly Module[]

  constructor(readonly all: readonly Module[]) {
    this.events = all.flatMap(({ events = [] }) => events)
    this.aroundWrites = all.filter((module) =>
      ['causeOf', 'beforeWrite', 'beforeCommit'].some((hook) => hook in module),
    )
  }

  start(host: ModuleHost): void {
    for (const module of this.all) this.states.set(module, module.start?.(host))
  }

  async carryOn(): Promise<number | undefined> {
    let nextAt = Infinity
    for (const [module, state] of this.states)
      nextAt = Math.min(nextAt, (await module.carryOn?.(state)) ?? Infinity)
    return nextAt === Infinity ? undefined : nextAt
  }

  async tick(outside: OutsideScope, store: Store): Promise<Tick> {
    const { hasOld, dueAt, now } = await outside.read((scope) => this.look(scope))
    if (hasOld) await pruneEvents(store, now)

    const isQuiet = dueAt > now
    let [lapsed, fired, nextAt] = [0, 0, isQuiet ? dueAt : ((await this.carryOn()) ?? Infinity)]
    for (const [module, state] of this.states) {
      if (isQuiet && module.dueAt) continue
      const share = await module.tick?.(outside, state)
      lapsed += share?.lapsed ?? 0
      fired += share?.fired ?? 0
      nextAt = Math.min(nextAt, share?.nextAt ?? Infinity)
    }
    return { lapsed, fired, next_at: nextAt === Infinity ? null : isoTime(nextAt) }
  }

  afterCommit(happened: readonly Happening[]): void {
    for (const [module, state] of this.states) module.afterCommit?.(happened, state)
  }

  async stop(): Promise<void> {
    await Promise.all(Array.from(this.states, async ([module, state]) => module.stop?.(state)))
  }

  private async look(scope: Scope): Promise<{ hasOld: boolean; dueAt: number; now: number }> {
    const [hasOld, ...times] = await Promise.all([
      hasOldEvents(scope.tx, scope.now),
      ...Array.from(
        this.states,
        async ([module, state]) => module.dueAt?.(scope, state) ?? Infinity,
      ),
    ])
    return { hasOld, dueAt: Math.min(...times), now: scope.now }
  }
}
