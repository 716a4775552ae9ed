import { PleachError } from '../../../ports/index.js'
import { defineCommand, onceField, type WriteScope } from '../../core/index.js'
import { reserveCreativeIds } from '../../topics/index.js'
import { previewBatch } from './batch-preview.js'
import type { Changed } from './changed.js'
import { createCreative } from './create.js'
import { andBelow, deleteCreative, type Deleted } from './delete.js'
import { actionOf, type Operation, operationsField, readOperation } from './operations.js'
import { Refs, standInId } from './refs.js'
import { updateCreative } from './update.js'

export type BatchResult = {
  readonly index: number
  readonly action: Operation['action']
  readonly ref?: string
} & Deleted &
  Partial<Changed>

export const batchCommand = defineCommand({
  name: 'creative_batch_service',
  description:
    'Create, update and delete Creatives in one transaction: all of it or nothing. A delete moves ' +
    "the children up, unless subtree. An agent's call waits for a person's approval.",
  group: 'tree',
  destructive: true,
  listsResults: true,
  input: () => ({ operations: operationsField(), once: onceField() }),
  kind: 'write',
  preview: ({ operations }, scope) => previewBatch(scope, readAhead(operations)),
  async run({ operations }, scope) {
    const results: BatchResult[] = []
    const refs = new Refs()
    const creates = readAhead(operations).filter(({ action }) => action === 'create')
    const newIds = await reserveCreativeIds(scope.tx, creates.length)
    for (const [index, written] of operations.entries()) {
      try {
        const { args, ref } = refs.resolve(written)
        const operation = readOperation(args)
        const result = await apply(scope, operation, newIds)
        refs.set(ref, result.id)
        results.push({
          index,
          action: operation.action,
          ...(ref !== undefined && { ref }),
          ...result,
        })
      } catch (error) {
        throw failureAt(index, operations, error)
      }
    }
    return { success: true, results }
  },
  render: ({ results }) =>
    results
      .flatMap((one) => [
        `${PAST[one.action]} [${one.id}] ${one.title}${andBelow(one)}`,
        ...(one.warnings ?? []).map((warning) => `  ${warning}`),
      ])
      .join('\n'),
})

const PAST = { create: 'Created', update: 'Updated', delete: 'Deleted' } as const

/** Reads every operation before any has run, so a ref gets a placeholder id. */
function readAhead(operations: readonly unknown[]): Operation[] {
  const refs = new Refs()
  return operations.map((written, index) => {
    try {
      const { args, ref } = refs.resolve(written)
      refs.set(ref, standInId(index))
      return readOperation(args)
    } catch (error) {
      throw failureAt(index, operations, error)
    }
  })
}

async function apply(
  scope: WriteScope,
  operation: Operation,
  newIds: number[],
): Promise<Changed | Deleted> {
  switch (operation.action) {
    case 'create':
      return withoutFields(await createCreative(scope, operation, newIds.shift()))
    case 'update': {
      const { action: _, ...input } = operation
      return withoutFields(await updateCreative(scope, input))
    }
    case 'delete':
      return deleteCreative(scope, operation)
  }
}

/** A batch's answer would grow by each Creative's JSON. */
function withoutFields({ fields: _, ...rest }: Changed): Changed {
  return rest
}

/** The operation's refusal as the batch's. What came before it has no ids, since none was kept. */
function failureAt(failed: number, operations: readonly unknown[], error: unknown): unknown {
  if (!(error instanceof PleachError)) return error

  const results = operations.slice(0, failed + 1).map((args, index) => ({
    index,
    action: actionOf(args),
    ...(index < failed ? { rolled_back: true } : { success: false, error: error.message }),
  }))
  const message = `Operation ${failed + 1} of ${operations.length} failed, so nothing was changed: ${error.message}`
  return new PleachError(error.code, message, {
    results,
    details: { ...error.details, index: failed },
    next: error.next,
  })
}
