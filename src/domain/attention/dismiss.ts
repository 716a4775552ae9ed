import { PleachError } from '../../ports/index.js'
import {
  type AttentionKind,
  counted,
  defineCommand,
  field,
  LIMITS,
  step,
  type WriteScope,
} from '../core/index.js'
import { readKey, requireKind } from './keys.js'
import { itemsOf } from './list.js'

const CHUNK = 200

export const dismissCommand = (kinds: readonly AttentionKind[]) =>
  defineCommand({
    name: 'attention_dismiss',
    description:
      'Take notices off the list of what waits. What they tell of stays as it is, and one that is gone already is passed over.',
    group: 'tree',
    reach: 'unlisted',
    grows: [{ with: 'workspace', given: ['kind'], why: 'It dismisses every notice of the kind.' }],
    input: () => ({
      keys: field.nameList('Their keys, from attention_list', LIMITS.notices).optional(),
      kind: field.line('Or every notice of this kind').optional(),
    }),
    kind: 'write',
    async run({ keys, kind }, scope) {
      if ((keys === undefined) === (kind === undefined))
        throw new PleachError('invalid', 'Give either keys or kind, and not both.')

      let dismissed = kind === undefined ? 0 : await dismissAll(scope, requireKind(kinds, kind))
      for (const key of keys ?? []) dismissed += await dismissOne(scope, readKey(kinds, key))
      return { success: true, dismissed }
    },
    render: ({ dismissed }) => `Dismissed ${counted(dismissed, 'notice')}.`,
  })

async function dismissOne(
  scope: WriteScope,
  { kind, id }: { kind: AttentionKind; id: number },
): Promise<number> {
  refuseDecision(kind)
  const [item] = await itemsOf(scope, kind, { after: id - 1, limit: 1 })
  if (item?.id !== id) return 0

  await kind.dismiss?.(scope, [id])
  return 1
}

async function dismissAll(scope: WriteScope, kind: AttentionKind): Promise<number> {
  refuseDecision(kind)
  for (let after = 0, count = 0; ;) {
    const ids = (await itemsOf(scope, kind, { after, limit: CHUNK })).map(({ id }) => id)
    if (ids.length === 0) return count

    await kind.dismiss?.(scope, ids)
    count += ids.length
    after = Math.max(...ids)
  }
}

function refuseDecision(one: AttentionKind): void {
  if ('dismiss' in one) return
  throw new PleachError(
    'invalid',
    `An item of kind ${one.kind} waits for a decision, so it cannot be dismissed.`,
    { next: [step('See how to settle it', 'attention_list', { kind: one.kind })] },
  )
}
