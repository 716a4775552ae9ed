import type { ClientBase, CustomTypesConfig } from 'pg'
import type { Value } from '../../../ports/index.js'
import { DriverError } from './errors.js'

const PARSERS: Readonly<Record<number, (text: string) => Value>> = {
  16: (text) => text === 't',
  17: (text) => Uint8Array.from(Buffer.from(text.slice('\\x'.length), 'hex')),
  20: Number,
  23: Number,
  701: Number,
  1700: Number,
}

/** By type id. Given with each query, so that it neither changes nor depends on a host's parsers. */
const TYPES: CustomTypesConfig = { getTypeParser: (id: number) => PARSERS[id] ?? String }

/** Where a reader or writer sends its statements. */
export interface Statements {
  /** With no values, `text` may hold several statements; the rows are those of the last query. */
  rows(text: string, values?: readonly unknown[]): Promise<Value[][]>
  /** Changes the planner's settings, unless they are the host's. */
  tune(settings: string): Promise<void>
}

export async function query(
  client: Pick<ClientBase, 'query'>,
  text: string,
  values: readonly unknown[] = [],
): Promise<Value[][]> {
  try {
    const result = await client.query<Value[]>({
      text,
      values: [...values],
      rowMode: 'array',
      types: TYPES,
    })
    return [result].flat().findLast(({ fields }) => fields.length > 0)?.rows ?? []
  } catch (cause) {
    throw new DriverError(cause)
  }
}
