import * as z from 'zod'
import { damagedCursor, fromBase64, parseJson, seal, toBase64, unseal } from '../../core/index.js'

const selectionSchema = z.lazy(() =>
  z.object({
    id: z.int().optional(),
    query: z.string().optional(),
    level: z.int(),
    tags: z.array(z.string()).optional(),
    progress_min: z.number().optional(),
    progress_max: z.number().optional(),
    updated_since: z.number().optional(),
    anywhere: z.boolean().optional(),
    include_archived: z.boolean().optional(),
  }),
)

/** A Creative's id and its position among its siblings; null where they go by id. */
const stepSchema = z.lazy(() => z.tuple([z.int(), z.int().nullable()]))

/** The selection, the last entry given, and how much of that one's text, at which version. */
const cursorSchema = z.lazy(() =>
  z.tuple([
    selectionSchema,
    z.array(stepSchema).min(1),
    z.tuple([z.int().min(1), z.int()]).nullable(),
  ]),
)

/** Which Creatives a retrieval is about. */
export type Selection = z.output<typeof selectionSchema>
export type Step = z.output<typeof stepSchema>

export interface Cursor {
  readonly selection: Selection
  /** From a top entry down to the last entry given. */
  readonly trail: readonly Step[]
  /** Set when the text of that entry is not finished. */
  readonly partial?: { readonly offset: number; readonly version: number }
}

export function encodeCursor({ selection, trail, partial }: Cursor): string {
  const json = JSON.stringify([
    selection,
    trail,
    partial ? [partial.offset, partial.version] : null,
  ])
  return seal(
    toBase64(new TextEncoder().encode(json))
      .replaceAll('+', '-')
      .replaceAll('/', '_')
      .replaceAll('=', ''),
  )
}

export function requireCursor(text: string): Cursor {
  const parsed = cursorSchema.safeParse(
    parseJson(new TextDecoder().decode(fromBase64(unseal(text) ?? ''))),
  )
  if (!parsed.success) throw damagedCursor()

  const [selection, trail, partial] = parsed.data
  return {
    selection,
    trail,
    partial: partial ? { offset: partial[0], version: partial[1] } : undefined,
  }
}
