import { PleachError } from '../../ports/index.js'
import { type AttentionKind, idOf, quoted, step } from '../core/index.js'

/** An item's name on the wire, such as `approval:12`. */
export function keyOf({ kind }: AttentionKind, id: number): string {
  return `${kind}:${id}`
}

export function readKey(
  kinds: readonly AttentionKind[],
  key: string,
): { kind: AttentionKind; id: number } {
  const [, name = '', number] = /^(\w+):(\d+)$/.exec(key) ?? []
  const id = idOf(number)
  if (id !== undefined) return { kind: requireKind(kinds, name), id }

  throw new PleachError('invalid', `${quoted(key)} is not the key of an item, which is KIND:ID.`, {
    next: [step('See the keys', 'attention_list')],
  })
}

export function requireKind(kinds: readonly AttentionKind[], name: string): AttentionKind {
  const found = kinds.find(({ kind }) => kind === name)
  if (found) return found

  const known = kinds.map(({ kind }) => kind).join(', ')
  throw new PleachError('invalid', `There is no kind ${quoted(name)}. The kinds are: ${known}.`)
}
