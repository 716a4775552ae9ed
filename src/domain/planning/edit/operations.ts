import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { field, LIMITS, parametersOf, quoted, readArguments } from '../../core/index.js'
import { createFields, type CreateInput } from './create.js'
import { deleteFields, type DeleteInput } from './delete.js'
import { ID_KEYS } from './refs.js'
import { updateFields, type UpdateInput } from './update.js'

const ACTIONS = ['create', 'update', 'delete'] as const
type Action = (typeof ACTIONS)[number]

export type Operation =
  | ({ readonly action: 'create' } & CreateInput)
  | ({ readonly action: 'update' } & UpdateInput)
  | ({ readonly action: 'delete' } & DeleteInput)

/** An operation as a caller writes it. `readOperation` reads it once its action is known. */
export type OperationArgs =
  | ({ action: 'create'; ref?: string } & WithRefs<z.input<typeof SCHEMAS.create>>)
  | ({ action: 'update' } & WithRefs<z.input<typeof SCHEMAS.update>>)
  | ({ action: 'delete' } & WithRefs<z.input<typeof SCHEMAS.delete>>)

type WithRefs<Args> = {
  [Key in keyof Args]:
    | Args[Key]
    | (Key extends (typeof ID_KEYS)[number] ? string | readonly (string | number)[] : never)
}

/** Exported for the build, which copies the descriptions into their types. */
export const SCHEMAS = {
  create: z.lazy(() => z.object(createFields())),
  update: z.lazy(() => z.object(updateFields())),
  delete: z.lazy(() => z.object(deleteFields())),
}

export const operationsField = () =>
  z
    .array(field.unchecked<OperationArgs>().meta(wireSchema()))
    .check(field.within(LIMITS.batch))
    .min(1)
    .describe(
      'In order. A create or an update takes the fields of its own tool; a delete takes id and subtree. ' +
        'A create may have ref: "epic", and later ones may then write "$epic" for its id',
    )

export function readOperation(args: unknown): Operation {
  const parsed = z.looseObject({ action: z.enum(ACTIONS) }).safeParse(args)
  if (!parsed.success) {
    throw new PleachError(
      'invalid',
      `An operation is an object whose action is one of ${ACTIONS.join(', ')}.`,
    )
  }

  const { action, ...fields } = parsed.data
  const name = `The action ${quoted(action)}`
  switch (action) {
    case 'create':
      return { action, ...readArguments({ name, input: SCHEMAS.create }, fields) }
    case 'update':
      return { action, ...readArguments({ name, input: SCHEMAS.update }, fields) }
    case 'delete':
      return { action, ...readArguments({ name, input: SCHEMAS.delete }, fields) }
  }
}

export function actionOf(args: unknown): Action | undefined {
  return z.object({ action: z.enum(ACTIONS) }).safeParse(args).data?.action
}

/** The fields of all actions in one flat object, since clients take no unions. An id may be a ref. */
function wireSchema(): Record<string, unknown> {
  return {
    type: 'object',
    get properties() {
      const all = {
        ...parametersOf({ input: SCHEMAS.delete }).properties,
        ...parametersOf({ input: SCHEMAS.update }).properties,
        ...parametersOf({ input: SCHEMAS.create }).properties,
      }
      const types = Object.entries(all).map(
        ([key, { type }]) =>
          [key, { type: ID_KEYS.some((idKey) => idKey === key) ? 'string' : type }] as const,
      )
      return {
        action: { type: 'string', enum: ACTIONS },
        ref: { type: 'string' },
        ...Object.fromEntries(types),
      }
    },
    required: ['action'],
  }
}
