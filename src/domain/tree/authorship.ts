import { ERASED, type ErasedPerson, type Json } from '../core/index.js'
import type { Creative } from './creatives.js'
import type { CreativeEvent } from './history.js'
import { fieldsPatch } from './host-data.js'

/** The columns of a Creative in which people write. */
type Written = Partial<Pick<Creative, 'tags' | 'hold' | 'fields' | 'external_id'>>

/** A Creative with all of its past. */
export interface Biography {
  readonly row: Creative
  readonly description: string
  /** Oldest first. */
  readonly history: readonly CreativeEvent[]
  /** By the id of the event that replaced them. */
  readonly pastTexts: ReadonlyMap<number, string>
}

/**
 * The same Creative without the person. A text, tag or hold is by whoever first set it there, so what
 * was only put back stays its author's. A field is by whoever last changed it: a host's `paid: true`
 * is not the person's because they once set the same.
 */
export function withoutPerson(life: Biography, person: ErasedPerson): Biography {
  const { row } = life
  const authors = new Map<string, number>()
  const authorOf = (what: string, setter: number): number => {
    if (!authors.has(what)) authors.set(what, setter)
    return authors.get(what) ?? setter
  }
  const goes = (author: number) => person.writings && author === person.id

  // Their version gives way to the one before it, so that the text of others is not lost under it.
  let standing = ERASED
  const textBy = (text: string, setter: number): string => {
    const author = authorOf(`text ${text}`, setter)
    if (!goes(author)) standing = person.scrub(text, author)
    return standing
  }

  const kept = <T extends Json>(value: T, author: number): T[] =>
    goes(author) ? [] : [person.scrubJson(value, author)]
  const valueBy = (what: string, value: string, setter: number): string[] =>
    kept(value, authorOf(`${what} ${value}`, setter))
  const fieldAuthors = new Map<string, number>()

  const columnsBy = ({ tags, hold, fields, external_id }: Written, setter: number): Written => ({
    ...(tags && { tags: [...new Set(tags.flatMap((tag) => valueBy('tag', tag, setter)))] }),
    ...(hold && { hold: valueBy('hold', hold, setter)[0] ?? ERASED }),
    ...(fields && {
      fields: Object.fromEntries(
        Object.entries(fields)
          .flatMap(([key, value]) => kept({ [key]: value }, fieldAuthors.get(key) ?? setter))
          .flatMap((one) => Object.entries(one)),
      ),
    }),
    // It is a host's key and nobody's writing. With a stand-in in it, it would lead nowhere.
    ...(external_id && person.scrub(external_id) !== external_id && { external_id: '' }),
  })

  const pastTexts = new Map<number, string>()
  let writer = row.created_by
  const history = life.history.map((event): CreativeEvent => {
    const replaced = life.pastTexts.get(event.id)
    if (replaced !== undefined) {
      pastTexts.set(event.id, textBy(replaced, writer))
      writer = event.actor_id
    }
    const before = { ...event.before, ...columnsBy(event.before, row.created_by) }
    for (const key of Object.keys(fieldsPatch(event.before.fields ?? {}, event.after.fields ?? {})))
      fieldAuthors.set(key, event.actor_id)
    return {
      ...event,
      before,
      after: { ...event.after, ...columnsBy(event.after, event.actor_id) },
      replaced_length: pastTexts.get(event.id)?.length ?? event.replaced_length,
    }
  })

  const description = textBy(life.description, writer)
  return { row: { ...row, ...columnsBy(row, row.created_by) }, description, history, pastTexts }
}
