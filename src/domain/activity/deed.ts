import { type LoggedEvent, oneLine, type Scope, shorten, unique } from '../core/index.js'

const QUOTE_LENGTH = 200

/** One thing that happened, in words. */
export interface Deed {
  /** That of its event. */
  readonly seq: number
  readonly at: string
  /** Null for what no one did, such as a check's result. */
  readonly actor: string | null
  readonly kind: DeedKind
  /** A sentence without its full stop, in which "it" is the task. */
  readonly text: string
  /** The start of what was said, on one line. */
  readonly quote?: string
  readonly attempt?: number
  readonly topic_id?: number
  readonly message_id?: number
}

export type DeedKind = 'added' | 'changed' | 'done' | 'work' | 'setback' | 'said' | 'decision'

/** A deed before its actor and its task are looked up. */
export interface Told extends Pick<Deed, 'kind' | 'quote' | 'attempt' | 'topic_id' | 'message_id'> {
  readonly event: LoggedEvent
  /** 0 for the workspace as a whole. */
  readonly creative_id: number
  /** If not 0, the actor's name goes before the words. */
  readonly actor_id: number
  readonly words: string
}

export interface Stretch {
  /** Newest first, with only the ids that the caller may know of. */
  readonly events: readonly LoggedEvent[]
  readonly under: number | undefined
}

/**
 * Puts the events that it knows into words, the newest deed of each first. An event holds no values,
 * so a teller finds them in the records that were written at the event's time.
 */
export type Teller = (scope: Scope, stretch: Stretch) => Promise<Told[]>

export function ofTypes({ events }: Stretch, ...types: readonly string[]): LoggedEvent[] {
  return events.filter(({ type }) => types.includes(type))
}

/** A deed of the event's own actor. */
export function toldOf(
  event: LoggedEvent,
  creative_id: number,
  kind: DeedKind,
  words: string,
): Told {
  return { event, creative_id, actor_id: event.actor_id, kind, words }
}

export function idsIn(events: readonly LoggedEvent[]): number[] {
  return unique(events.flatMap(({ ids }) => ids))
}

export function quoteOf(text: string): Pick<Deed, 'quote'> {
  const quote = shorten(oneLine(text.trim().slice(0, 2 * QUOTE_LENGTH)), QUOTE_LENGTH)
  return quote === '' ? {} : { quote }
}

/** Takes the records of an event's time out of a list, so that none is told twice. */
export function takeAt<Row extends { readonly created_at: number }>(
  rows: Set<Row> | undefined,
  { at }: LoggedEvent,
): Row[] {
  const taken = [...(rows ?? [])].filter(({ created_at }) => created_at === at)
  for (const row of taken) rows?.delete(row)
  return taken
}
