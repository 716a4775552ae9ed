import { existsSync } from 'node:fs'
import { storeVault } from '../adapters/services/vault/index.js'
import { DeferredStore } from '../adapters/stores/deferred/deferred-store.js'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import { openWorkspace, type WorkspaceOptions } from '../composition/open-workspace.js'
import { storeAt } from '../composition/store-at.js'
import type { Command } from '../domain/core/index.js'
import type { BackupReport, TextChunks, WriteText } from '../domain/upkeep/index.js'
import { COMMANDS, typedCall, type Workspace } from '../domain/workspace/index.js'
import type { Store } from '../ports/index.js'
import { missingPath } from './missing-store.js'

/** Who acts: an actor by name, or the agent that a function finds or creates as the owner. */
export type Acting = string | ((asOwner: Workspace) => Promise<{ id: number; name: string }>)

export interface LazyOptions extends Pick<
  WorkspaceOptions,
  'claimLapseMs' | 'skills' | 'onFault' | 'onUpgrade'
> {
  readonly store: string
  /** The owner, unless given. */
  readonly actor?: Acting
  /** The turn in which every call is made. */
  readonly taskId?: number
  onCreated(path: string): void
}

interface Opened {
  readonly store: Store
  readonly asOwner: Workspace
  readonly asActor: Workspace
}

/**
 * The program's workspace. It opens the store on the first call, and tries again if that fails.
 * While the store is missing, calls go through a `DeferredStore`, so that only a change creates it.
 */
export class LazyWorkspace {
  readonly commands: readonly Command[] = COMMANDS
  readonly call: Workspace['call'] = typedCall<never>(async (name, args, options) => {
    const workspace = await (this.hasStore()
      ? this.open()
      : (this.deferred ??= this.openDeferred()))
    return workspace.call(name, args, { taskId: this.options.taskId, ...options })
  })
  private real: Promise<Opened> | undefined
  private deferred: Promise<Workspace> | undefined

  constructor(private readonly options: LazyOptions) {}

  hasStore(): boolean {
    return this.real !== undefined || missingPath(this.options.store) === undefined
  }

  /** Creates the store if it is missing. */
  async open(): Promise<Workspace> {
    return (await this.opened()).asActor
  }

  async asOwner(): Promise<Workspace> {
    return (await this.opened()).asOwner
  }

  async backup(begin: () => WriteText): Promise<BackupReport> {
    const { requireWorkspaceToBackUp } = await import('./backups.js')
    await requireWorkspaceToBackUp(this.options.store)
    return (await this.open()).backup(begin)
  }

  async restore(begin: () => TextChunks): Promise<BackupReport> {
    const address = parseStoreUrl(this.options.store)
    if (!('path' in address) || existsSync(address.path)) return (await this.open()).restore(begin)

    const { restoreIntoNewStore } = await import('./backups.js')
    const report = await restoreIntoNewStore(address, async (workspace) =>
      (await this.actIn(workspace)).restore(begin),
    )
    this.options.onCreated(address.path)
    return report
  }

  async close(): Promise<void> {
    // The deferred one first, since its calls may be using the real store.
    await (await this.deferred?.catch(() => undefined))?.close()
    await (await this.real?.catch(() => undefined))?.asOwner.close()
  }

  private opened(): Promise<Opened> {
    this.real ??= this.openReal().catch((error: unknown) => {
      this.real = undefined
      throw error
    })
    return this.real
  }

  private async openReal(): Promise<Opened> {
    const created = missingPath(this.options.store)
    const store = await storeAt(this.options.store)
    const asOwner = await this.workspaceOn(store)
    if (created) this.options.onCreated(created)
    try {
      return { store, asOwner, asActor: await this.actIn(asOwner) }
    } catch (error) {
      await asOwner.close()
      throw error
    }
  }

  private async openDeferred(): Promise<Workspace> {
    const store = new DeferredStore(await storeAt('memory:'), {
      exists: () => this.hasStore(),
      open: async () => (await this.opened()).store,
    })
    const workspace = await this.workspaceOn(store)
    const { actor } = this.options
    const name = typeof actor === 'function' ? (await actor(workspace)).name : actor
    store.seal()

    // By name, since the actor may have another id in the real store.
    return name === undefined ? workspace : workspace.as(name)
  }

  private workspaceOn(store: Store): Promise<Workspace> {
    const { store: url, claimLapseMs, skills, onFault, onUpgrade } = this.options
    const vault = storeVault(parseStoreUrl(url))
    return openWorkspace({ store, vault, claimLapseMs, skills, onFault, onUpgrade })
  }

  private async actIn(workspace: Workspace): Promise<Workspace> {
    const { actor } = this.options
    if (!actor) return workspace
    return workspace.as(typeof actor === 'string' ? actor : (await actor(workspace)).id)
  }
}
