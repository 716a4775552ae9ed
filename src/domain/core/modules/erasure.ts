/** What one purge erases for good. */
export interface Erasure {
  readonly request: { readonly trash: true } | { readonly messageId: number }
  readonly creativeIds: Set<number>
  readonly topicIds: Set<number>
  readonly messageIds: Set<number>
}

export function asRows(ids: Iterable<number>): { id: number }[] {
  return Array.from(ids, (id) => ({ id }))
}
