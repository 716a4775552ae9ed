import { splitWords } from '../../core/index.js'

/** `tag:ui`, `tag:"needs review"`, and `#ui` as lists show a tag. */
const TAG = /(?<!\S)(?:tag:"([^"]+)"|tag:(\S+)|#(?!\d+(?!\S))(\S+))(?!\S)/gi

/** What a query asks for beside its words, which are also looked for as they stand. */
export interface Query {
  /** The whole query is `#150`. */
  readonly id?: number
  readonly tags: readonly string[]
  /** The words that name no tag. */
  readonly rest: readonly string[]
}

export function readQuery(query: string): Query {
  const [, id] = /^#(\d{1,15})$/.exec(query) ?? []
  return {
    id: id === undefined ? undefined : Number(id),
    tags: Array.from(query.matchAll(TAG), ([, long, plain, shown]) => long ?? plain ?? shown ?? ''),
    rest: splitWords(query.replace(TAG, '')),
  }
}
