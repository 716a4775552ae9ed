import { isRecord, parseJson } from '../../../../domain/core/index.js'

/** What was typed and not sent, and for whom. It lasts as long as the browser's tab. */
export class Draft {
  readonly text: string
  readonly to: string
  private readonly key: string

  constructor(actorId: number, topicId: number) {
    this.key = `pleach draft ${actorId} ${topicId}`
    const kept = parseJson(sessionStorage.getItem(this.key) ?? '')
    const { text = '', to = '' } = isRecord(kept) ? kept : {}
    this.text = String(text)
    this.to = String(to)
  }

  keep(text: string, to: string): void {
    try {
      sessionStorage.setItem(this.key, JSON.stringify({ text, to }))
    } catch {
      // Too long to keep. An older draft must not come back in its place.
      sessionStorage.removeItem(this.key)
    }
  }
}
