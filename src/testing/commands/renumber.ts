import { isRecord } from '../../domain/core/index.js'

/** Things whose ids are counted together, as those of Creatives and topics are. */
export type Series = 'place' | 'message' | 'approval' | 'actor'

const ID_KEY = /(^|_)ids?$|^(path|blocked_by|blocks|blockers|under)$/
const PROSE_KEY = /^(error|warnings?|why|summary|preview|message|reason)$/

/** Numbers the ids of each series from 1, in the order in which answers first show them. */
export class Renumbering {
  private readonly series = new Map<Series, Map<number, number>>()

  /** `series` is that of a plain `id`, until a key on the way down names another. */
  apply(value: unknown, series: Series, key = ''): unknown {
    if (Array.isArray(value)) return value.map((one) => this.apply(one, series, key))
    if (isRecord(value)) {
      const named = seriesNamedBy(typeof value.type === 'string' ? value.type : key) ?? series
      return Object.fromEntries(
        Object.entries(value).map(([name, one]) => [name, this.apply(one, named, name)]),
      )
    }
    if (typeof value === 'number' && ID_KEY.test(key))
      return this.number(key === 'id' ? series : (seriesNamedBy(key) ?? 'place'), value)
    if (typeof value !== 'string') return value

    if (key.endsWith('cursor')) return 'cursor'
    // In a sentence, an id cannot be told from another number.
    return PROSE_KEY.test(key) || ID_KEY.test(key) ? value.replace(/\d+/g, '#') : value
  }

  private number(series: Series, id: number): number {
    const known = this.series.get(series) ?? new Map<number, number>()
    const number = known.get(id) ?? known.size + 1
    this.series.set(series, known.set(id, number))
    return number
  }
}

export function seriesNamedBy(name: string): Series | undefined {
  if (/message|comment/.test(name) && name !== 'topic_messages') return 'message'
  if (name.includes('approval')) return 'approval'
  if (/actor|author|agent|assignee/.test(name)) return 'actor'
  return /creative|topic|result/.test(name) ? 'place' : undefined
}
