import type {
  Calendar,
  Clock,
  Digest,
  Markdown,
  Network,
  Random,
  Reader,
  Sandbox,
  SkillServices,
  Vault,
  Writer,
  Yaml,
} from '../../../ports/index.js'
import type { HandlerCalls } from './handler-call.js'

export type Level = 'no_access' | 'read' | 'feedback' | 'write' | 'admin'

/** A person or an agent. */
export interface Actor {
  readonly id: number
  readonly name: string
  readonly kind: 'person' | 'agent'
  readonly operator: boolean
  /** An agent whose calls need no approval. */
  readonly trusted: boolean
  /** Its access level wherever no share sets another. */
  readonly access: Level
  readonly inbox_id: number
  /** When it was deactivated; 0 while it is active, as the actor of a call always is. */
  readonly deactivated_at?: number
  /** In a script's run: the other actors whose access limits this one's. */
  readonly limitedBy?: readonly Actor[]
}

/** Hears the cause of a fault that no caller is given. The cause may hold users' text. */
export type FaultListener = (cause: unknown) => void

export interface Services {
  readonly clock: Clock
  readonly markdown: Markdown
  readonly random: Random
  readonly sandbox: Sandbox
  readonly network: Network
  readonly vault: Vault
  readonly digest: Digest
  readonly calendar: Calendar
  readonly skills: SkillServices
  readonly yaml: Yaml
  /** How long the holder of a claim may write nothing before the claim lapses. */
  readonly claimLapseMs: number
  /** For an error that is caught and not passed on. It never throws. */
  readonly onFault?: FaultListener
}

/** How far a long piece of work has come. */
export interface Progress {
  /** What is going on, such as `Writing`. */
  readonly stage: string
  readonly done: number
  readonly total: number
}

/** Something that a transaction did, which a trigger or the host may be waiting for. */
export type Happening =
  | {
      readonly kind: 'message'
      readonly id: number
      readonly topic_id: number
      readonly author: string
      readonly content: string
      readonly hops: number
      readonly chain?: string
    }
  | {
      readonly kind: 'completed' | 'run'
      readonly id: number
      readonly hops?: number
      readonly chain?: string
    }
  /** A change to its task has ended the attempt of this id. */
  | { readonly kind: 'interrupted'; readonly id: number; readonly why: string }
  /** The task of this id has begun or ceased to be held by the failure of its attempt. */
  | { readonly kind: 'failure'; readonly id: number; readonly waits: boolean }
  /** Creatives that waited for a blocker, a hold or an answer are free now, or finished, or moved. */
  | { readonly kind: 'wait_ended'; readonly ids: readonly number[] }
  /** A task was finished or put away with a question open. */
  | { readonly kind: 'finished_asking'; readonly id: number }
  /** Its author edited a message. Without `content`, it was deleted. */
  | {
      readonly kind: 'message_changed'
      readonly id: number
      readonly topic_id: number
      readonly before?: string
      readonly content?: string
    }
  /** These agents have closed the task of this id, whose last attempt was abandoned. */
  | { readonly kind: 'closed_unlanded'; readonly id: number; readonly by: readonly number[] }
  /** In the topic of this id. */
  | { readonly kind: 'turn_ended'; readonly id: number }
  /**
   * A script's write. It is part of a step of its run, and so is not reported to the host as a
   * call.
   */
  | {
      readonly kind: 'call'
      readonly command: string
      readonly arguments: unknown
      readonly answer?: unknown
    }

/** What a handler works with, inside one transaction. */
export interface Scope<Tx extends Reader = Reader> extends HandlerCalls {
  readonly tx: Tx
  readonly actor: Actor
  /** When the transaction began, in milliseconds since the Unix epoch. */
  readonly now: number
  readonly services: Services
  /** The turn that the front end says the actor is taking. */
  readonly taskId?: number
  /** Whether the front end refuses every write. */
  readonly readOnly: boolean
  /** The `max_chars` that this front end gives a call that names none. */
  readonly maxChars?: number
  /** The UTF-8 bytes that the caller's client shows of an answer. */
  readonly maxBytes?: number
  /** What an image's URL starts with, for a caller behind a server. */
  readonly assetsUrl?: string
  /** For a write in a turn or a run: how many turns and runs in a row led here. */
  readonly hops?: number
  /** And the chain that they belong to. */
  readonly chain?: string
  /** What is done here is rolled back, or only previewed. */
  readonly rehearsal?: boolean
  readonly happened: Happening[]
  /** In a write: what `postgresClient` and `sqliteDatabase` read. Asking counts as a change. */
  readonly connection?: () => unknown
  /** Reports progress to the front end, which may show it. */
  readonly progress: (progress: Progress) => void
  /**
   * Takes a copy of this scope with another actor or a wrapped `tx`, and makes its `call` use those
   * too. Only a scope that a host built itself lacks it.
   */
  derive?(copy: Scope<Tx>): Scope<Tx>
}

export type WriteScope = Scope<Writer>

/** How a front end makes a call. */
export interface CallOptions {
  /** The call is a tool's, so what only a person may do is refused. */
  readonly asTool?: boolean
  /** Every write is refused. */
  readonly readOnly?: boolean
  /** The `max_chars` of a call that gives none. */
  readonly maxChars?: number
  /** The UTF-8 bytes that the client shows of an answer. A brief and a turn keep within them. */
  readonly maxBytes?: number
  /** What an image's URL starts with in the answer, in place of `pleach://assets/`. */
  readonly assetsUrl?: string
  /** The turn in which the call is made. Unless given, every turn that the agent holds. */
  readonly taskId?: number
  /** The caller is not on this machine, so what is `local` is refused, and drafts go to the store. */
  readonly remote?: boolean
  /** As the argument `once`, for any command that writes: a retry within a day runs nothing. */
  readonly once?: string
  /** Ends a wait early, and gives up a call that is still waiting for the store, with nothing written. */
  readonly signal?: AbortSignal
  /** Ends a wait early, and nothing else. */
  readonly waitSignal?: AbortSignal
  /** Asked when events come during a wait for them. On false, it answers as if its time were up. */
  readonly isSignedIn?: () => Promise<boolean>
  readonly onProgress?: (progress: Progress) => void
}
