import { defineTable, integer, json } from '../../core/index.js'

/** A Creative with its title. One that the call would create has a number in place of an id. */
export type Named = { readonly title: string } & (
  { readonly id: number } | { readonly id?: undefined; readonly number: number }
)

export type Value = string | readonly Named[]

export interface FieldChange<Shown = Value> {
  readonly name: string
  readonly before?: Shown
  readonly after?: Shown
}

/** What a call does to one Creative. With `follow`, it only follows from the other changes. */
export type Action = 'create' | 'update' | 'delete' | 'post' | 'follow'

export interface Texts {
  readonly before: string
  readonly after: string
}

export interface Change {
  readonly action: Action
  readonly subject: Named
  /** It shows to those who may read this Creative: the subject, or what a new one goes under. */
  readonly within: number
  readonly fields: readonly FieldChange[]
  /** Missing where the text stays as it is, or is no more than the title. */
  readonly text?: Texts
}

/** What the rehearsal of each parked call did, in order. */
export const approvalChanges = defineTable('approval_changes', {
  columns: { approval_id: integer, change: json<Change>() },
  indexes: { approval: ['approval_id'] },
})

/** The Creatives that exist and that it quotes. */
export function idsIn({ subject, within, fields }: Change): number[] {
  const values = fields.flatMap(({ before, after }) => [before, after])
  const named = values.flatMap((value) => (typeof value === 'object' ? value : []))
  return [within, ...[subject, ...named].flatMap(({ id }) => id ?? [])]
}
