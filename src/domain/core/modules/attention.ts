import type { Growth } from '../commands/command.js'
import type { NextStep } from '../../../ports/index.js'
import type { Scope, WriteScope } from '../commands/scope.js'

/** One thing that waits for the caller. */
export interface AttentionItem {
  /** Above 0, and its own within its kind. Usually the id of a row. */
  readonly id: number
  /** One sentence, which names no command. A long one is shortened. */
  readonly title: string
  /** The question, the error or the reason. A long one is shortened. */
  readonly detail?: string
  /** The answers that a question offers. */
  readonly choices?: readonly string[]
  /** When it began to wait. */
  readonly since?: number
  /** Where to look. The console links to each. */
  readonly about?: {
    readonly creative_id?: number
    readonly topic_id?: number
    readonly message_id?: number
    readonly run?: number
    readonly turn?: number
  }
  /** The calls that show or settle it. */
  readonly next?: readonly NextStep[]
}

export interface AttentionPage {
  /** Only items with a greater id. */
  readonly after: number
  readonly limit: number
}

/** One kind of thing that may wait for someone. */
export interface AttentionKind {
  /** In snake case, and used by no other module. */
  readonly kind: string
  /** Heads its items in a list, such as `Failed runs`. */
  readonly heading: string
  /**
   * The items that the caller, who may be an agent, can see and act on, by rising id. It gives at
   * least `limit` if there are so many. It runs in every `brief` and after every write while a
   * console is open, so with nothing waiting it should cost one look at an index.
   */
  find(scope: Scope, page: AttentionPage): Promise<readonly AttentionItem[]>
  /**
   * Only for a mere notice, which needs no decision: afterwards `find` leaves these out. They are
   * ids that `find` has just given to this caller, so their access is checked.
   */
  dismiss?(scope: WriteScope, ids: readonly number[]): Promise<void>
}

/** The rows after a page's start that pass a check, of which `load` gives a stretch by rising id. */
export async function fillPage<Row extends { readonly id: number }, Kept>(
  { after, limit }: AttentionPage,
  load: (stretch: { gt: [number]; limit: number }) => Promise<Row[]>,
  keep: (rows: Row[]) => Promise<Kept[]> | Kept[],
): Promise<Kept[]> {
  const size = Math.max(limit, 50)
  const kept: Kept[] = []
  for (let from: number | undefined = after; from !== undefined && kept.length < limit;) {
    const rows: Row[] = await load({ gt: [from], limit: size })
    if (rows.length > 0) kept.push(...(await keep(rows)))
    from = rows[size - 1]?.id
  }
  return kept
}

export const WITH_OTHERS_APPROVALS: Growth = {
  with: 'workspace',
  forGuests: true,
  in: ['creatives.path', 'approvals.subject'],
  why: "Only for a person with `admin` on a share: it reads the trash or passes over others' approvals, whichever is less.",
}

export const WITH_OTHERS_QUESTIONS: Growth = {
  with: 'target',
  forGuests: true,
  in: ['questions.open', 'topics.id'],
  why: "It reads the topics shared with a person or passes over others' questions, whichever is less.",
}
