import { existsSync, readdirSync, statSync } from 'node:fs'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import { isUnused } from '../adapters/stores/sqlite/side-files.js'
import { openWorkspace } from '../composition/open-workspace.js'
import {
  type CallOptions,
  type Command,
  isRecord,
  type UpgradeReport,
} from '../domain/core/index.js'
import type { BackupReport, TextChunks, WriteText } from '../domain/upkeep/index.js'
import { COMMANDS, typedCall, type Workspace } from '../domain/workspace/index.js'
import { PleachError, type SkillServices } from '../ports/index.js'

const LOOK_FOR_STORE_MS = 250

export interface LazyOptions {
  readonly store: string
  readonly claimLapseMs?: number
  readonly skills?: SkillServices
  /** The task in whose turn every call is made. */
  readonly taskId?: number
  /** Gives the view that calls go through, on a workspace that was just opened. */
  enter(workspace: Workspace): Promise<Workspace> | Workspace
  onCreated(path: string): void
  readonly onUpgrade?: (report: UpgradeReport) => void
}

interface Views {
  readonly owner: Workspace
  readonly entered: Workspace
}

/**
 * The program's workspace. It opens the store on the first call, and again after a fault, and
 * only a call that changes something creates one.
 */
export class LazyWorkspace {
  readonly commands: readonly Command[] = COMMANDS
  readonly call: Workspace['call'] = typedCall<never>((name, args, options) =>
    this.run(name, args, { taskId: this.options.taskId, ...options }),
  )
  private opening: Promise<Views> | undefined

  constructor(private readonly options: LazyOptions) {}

  /** The path of a store that is yet to be made. */
  missingPath(): string | undefined {
    const address = parseStoreUrl(this.options.store)
    if (!('path' in address)) return undefined
    const { kind, path } = address
    const isMissing = kind === 'dir' ? !existsSync(path) || isEmptyFolder(path) : isUnused(path)
    return isMissing ? path : undefined
  }

  async backup(begin: () => WriteText): Promise<BackupReport> {
    const missing = this.missingPath()
    if (missing !== undefined)
      throw new PleachError(
        'not_found',
        `There is no workspace in ${missing}, so there is nothing to back up. Name one with --store.`,
      )

    if (parseStoreUrl(this.options.store).kind === 'postgres')
      await requireSchema(this.options.store)
    return (await this.open()).backup(begin)
  }

  async restore(begin: () => TextChunks): Promise<BackupReport> {
    const address = parseStoreUrl(this.options.store)
    if (!('path' in address) || existsSync(address.path)) return (await this.open()).restore(begin)

    const { stageStore } = await import('./staged-store.js')
    const report = await stageStore(address, async (path) => {
      const staged = await openWorkspace({ store: `${address.kind}:${path}` })
      try {
        return await (await this.options.enter(staged)).restore(begin)
      } finally {
        await staged.close()
      }
    })
    this.options.onCreated(address.path)
    return report
  }

  async open(): Promise<Workspace> {
    return (await this.views()).entered
  }

  async asOwner(): Promise<Workspace> {
    return (await this.views()).owner
  }

  async close(): Promise<void> {
    const views = await this.opening?.catch(() => undefined)
    await views?.owner.close()
  }

  private views(): Promise<Views> {
    this.opening ??= this.openStore().catch((error: unknown) => {
      this.opening = undefined
      throw error
    })
    return this.opening
  }

  private async run(
    name: string,
    args: unknown,
    options: CallOptions | undefined,
  ): Promise<unknown> {
    if (!this.opening && this.missingPath()) {
      const { FirstWrite, ScratchStore } = await import('./scratch-store.js')
      const store = new ScratchStore()
      const scratch = await this.options.enter(
        await openWorkspace({ store, skills: this.options.skills }),
      )
      store.seal()

      // A wait would miss all that happens in a store made meanwhile, so it starts again there.
      const made = new AbortController()
      const lookout =
        isRecord(args) && args.wait
          ? setInterval(() => this.missingPath() ?? made.abort(), LOOK_FOR_STORE_MS).unref()
          : undefined
      const signal = AbortSignal.any([made.signal, ...(options?.signal ? [options.signal] : [])])
      try {
        const answer = await scratch.call(name, args, { ...options, signal })
        if (!made.signal.aborted) return answer
      } catch (error) {
        const isFirstWrite = error instanceof Error && error.cause instanceof FirstWrite
        if (!isFirstWrite && !made.signal.aborted) throw error
      } finally {
        clearInterval(lookout)
      }
    }
    return (await this.open()).call(name, args, options)
  }

  private async openStore(): Promise<Views> {
    const created = this.missingPath()
    const { store, claimLapseMs, skills, onUpgrade } = this.options
    const workspace = await openWorkspace({ store, claimLapseMs, skills, onUpgrade })
    if (created) this.options.onCreated(created)
    try {
      return { owner: workspace, entered: await this.options.enter(workspace) }
    } catch (error) {
      await workspace.close()
      throw error
    }
  }
}

function isEmptyFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory() && readdirSync(path).length === 0
  } catch {
    // Opening it says what is wrong.
    return false
  }
}

/** A mistyped schema must not become a new workspace, and then an empty backup. */
async function requireSchema(url: string): Promise<void> {
  const { PostgresStore } = await import('../adapters/stores/postgres/index.js')
  try {
    await (await openWorkspace({ store: new PostgresStore({ url, migrate: false }) })).close()
  } catch (error) {
    const { NotLaidOut } = await import('../adapters/stores/postgres/errors.js')
    const cause = error instanceof Error ? error.cause : undefined
    if (!(cause instanceof NotLaidOut)) throw error
    if (!cause.isEmpty) return
    const { where } = cause
    throw new PleachError(
      'not_found',
      `There is no workspace of this release in ${where}, so there is nothing to back up. Check the URL.`,
    )
  }
}
