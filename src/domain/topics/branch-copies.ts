import type { Reader } from '../../ports/index.js'
import { fingerprint } from '../core/index.js'
import { type Message, messages } from './messages.js'
import { topics } from './topics.js'

const CHUNK = 500

/** Finds the copies that branches made. A copy names no original, but keeps its author and time. */
export class BranchCopies {
  /** By author and time: the fingerprints of the originals, and whether one was edited. */
  private readonly originals = new Map<string, { prints: Set<string>; isEdited: boolean }>()

  constructor(
    private readonly tx: Reader,
    private readonly condemnedIds: ReadonlySet<number>,
  ) {}

  addOriginal(message: Message): void {
    const known = this.originals.get(stampOf(message))
    this.originals.set(stampOf(message), {
      prints: (known?.prints ?? new Set<string>()).add(printOf(message)),
      isEdited: known?.isEdited || message.version > 1,
    })
  }

  async has(message: Message): Promise<boolean> {
    const known = this.originals.get(stampOf(message))
    const isSame = known?.prints.has(printOf(message)) ?? false
    if (!known || (!isSame && !known.isEdited && message.version === 1)) return false

    const topic = await topics.getKnown(this.tx, message.topic_id)
    // Outside a branch, only a message that was moved is older than its ordinary topic.
    if (topic.source_topic_id === 0)
      return isSame && topic.role === 'ordinary' && message.created_at < topic.created_at
    return (
      message.created_at <= topic.created_at &&
      !(await this.hasOtherOriginal(message, topic.source_topic_id))
    )
  }

  /** An author may post twice in a millisecond, and the copy may be of the message that stays. */
  private async hasOtherOriginal(copy: Message, topicId: number): Promise<boolean> {
    const isTwin = (other: Message) =>
      stampOf(other) === stampOf(copy) &&
      (copy.version > 1 || other.head === copy.head) &&
      !this.condemnedIds.has(other.id)

    for (let after = 0; ;) {
      const range = { equal: [topicId, copy.kind], gt: [after], lt: [copy.id], limit: CHUNK }
      const rows = await messages.find(this.tx, { index: 'topic', ...range })
      if (rows.some(isTwin)) return true
      const last = rows[CHUNK - 1]
      if (!last) return false
      after = last.id
    }
  }
}

function stampOf({ author_id, created_at }: Message): string {
  return `${author_id} ${created_at}`
}

function printOf({ head, length }: Message): string {
  return fingerprint(`${length} ${head}`)
}
