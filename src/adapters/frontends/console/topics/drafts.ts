import { formatNumber, isRecord, LIMITS, parseJson, quoted } from '../../../../domain/core/index.js'
import { IMAGE_START_BYTES, requireImageType } from '../../../../domain/topics/index.js'
import { messageOf } from '../parts/toasts.js'
import { Shared } from '../shared-value.js'
import { deliver, fromStored, isEmpty, type Outgoing, toStored } from './outgoing.js'

const RELOADED =
  'The page was reloaded while this was being sent. See whether it arrived before you send it again.'

export interface DraftState {
  /** What is being written. */
  readonly message: Outgoing
  /** What was sent and is not confirmed, oldest first. */
  readonly outbox: readonly Outgoing[]
  /** Otherwise the outbox waits for the writer, after a failure. */
  readonly isSending: boolean
  readonly fault: string
  /** What the server said of the messages that it took. */
  readonly warnings: readonly string[]
}

const drafts = new Map<string, Draft>()

export function draftOf(actorId: number, topicId: number): Draft {
  const key = `pleach draft ${actorId} ${topicId}`
  const draft = drafts.get(key) ?? new Draft(key, topicId)
  drafts.set(key, draft)
  return draft
}

/** What someone has not yet posted in a topic. Its text lasts as long as the tab, and its images until a reload. */
export class Draft {
  readonly state: Shared<DraftState>
  /** The newest private message for whose parties it was set by default. */
  offeredReplyTo = 0

  constructor(
    private readonly key: string,
    private readonly topicId: number,
  ) {
    const kept = parseJson(sessionStorage.getItem(key) ?? '')
    const { message, outbox } = isRecord(kept) ? kept : {}
    const unsent = Array.isArray(outbox) ? outbox.map(fromStored) : []
    this.state = new Shared<DraftState>({
      message: fromStored(message),
      outbox: unsent,
      isSending: false,
      fault: unsent.length > 0 ? RELOADED : '',
      warnings: [],
    })
  }

  edit(changes: Partial<Outgoing>): void {
    this.set({ message: { ...this.state.value.message, ...changes } })
  }

  /** Takes the files that can be posted, and names the others. */
  async attach(files: readonly File[]): Promise<void> {
    const faults: string[] = []
    for (const file of files) {
      try {
        const start = await file.slice(0, IMAGE_START_BYTES).arrayBuffer()
        requireImageType(file.name, file.size, new Uint8Array(start))
        const { images } = this.state.value.message
        if (images.length < LIMITS.images.max) this.edit({ images: [...images, { file }] })
        else faults.push(tooMany(file))
      } catch (error) {
        faults.push(messageOf(error))
      }
    }

    // Why the outbox has stopped is still worth knowing.
    if (faults.length > 0 || this.state.value.outbox.length === 0)
      this.set({ fault: faults.join(' ') })
  }

  /** Puts what is written behind what is on its way. Resolves to whether all of it was posted. */
  async send(): Promise<boolean> {
    const { message, outbox } = this.state.value
    if (!isEmpty(message))
      this.set({ message: { ...message, text: '', images: [] }, outbox: [...outbox, message] })
    return this.sendOutbox()
  }

  /** One at a time, and none after a failure, so that they arrive in order. */
  async sendOutbox(): Promise<boolean> {
    if (this.state.value.isSending || this.state.value.outbox.length === 0) return false

    this.set({ isSending: true, fault: '', warnings: [] })
    for (let next = this.state.value.outbox[0]; next; next = this.state.value.outbox[0]) {
      try {
        const { warnings = [] } = await deliver(this.topicId, next)
        this.set({ warnings: [...this.state.value.warnings, ...warnings] })
        this.discard(next)
      } catch (error) {
        this.set({ isSending: false, fault: messageOf(error) })
        if (this.state.value.outbox.length === 1) this.takeBack(next)
        return false
      }
    }
    this.set({ isSending: false })
    return true
  }

  /** From the outbox into the field, unless something else is being written there. */
  takeBack(message: Outgoing): void {
    if (!isEmpty(this.state.value.message)) return
    this.set({ message })
    this.discard(message)
  }

  discard(message: Outgoing): void {
    this.set({ outbox: this.state.value.outbox.filter((other) => other !== message) })
  }

  dismissNotices(): void {
    this.set({ fault: '', warnings: [] })
  }

  private set(changes: Partial<DraftState>): void {
    this.state.set({ ...this.state.value, ...changes })

    const { message, outbox } = this.state.value
    try {
      const stored = { message: toStored(message), outbox: outbox.map(toStored) }
      sessionStorage.setItem(this.key, JSON.stringify(stored))
    } catch {
      // Too long to keep. An older draft must not come back in its place.
      sessionStorage.removeItem(this.key)
    }
  }
}

function tooMany({ name }: File): string {
  return `The image ${quoted(name)} was left out: a message takes ${formatNumber(LIMITS.images.max)}. Send it with the next one.`
}

// A reload would lose the images.
addEventListener('beforeunload', (event) => {
  const unsent = [...drafts.values()].flatMap(({ state }) => [
    state.value.message,
    ...state.value.outbox,
  ])
  if (unsent.some(({ images }) => images.length > 0)) event.preventDefault()
})
