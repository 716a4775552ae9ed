import * as z from 'zod'

const UNCHECKED = z.any()

/**
 * A value that its command checks by itself. JSON Schema can tell of it, by the field's `meta`,
 * whereas `z.toJSONSchema` throws on a `z.custom`.
 */
export function unchecked<Value>(): z.ZodType<Value, Value> {
  return UNCHECKED
}

/** The schema, fit for `z.toJSONSchema`, which throws on one that ends in a transform. */
export function representable<Output, Input>(
  schema: z.ZodType<Output, Input>,
): z.ZodType<Output, Input> {
  return z.pipe(schema, UNCHECKED)
}
