import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { defineCommand, field, type InputOf, quoted, type WriteScope } from '../../core/index.js'
import { contentAt, holderOfExternalId, requireSeen, see, type Seen } from '../../tree/index.js'
import { type Changed, changed, changedLine, withDescription } from './changed.js'
import { createCreative } from './create.js'
import { updateCreative, updateFields } from './update.js'

const input = () => {
  const { tags, priority, blocked_by, note, assignee, hold, archived, fields } = updateFields()
  return {
    external_id: field.externalKey('Your own key for it'),
    description: field
      .longText('Markdown, whose first line is the title. A new one needs it')
      .optional(),
    parent_id: field.parentId('The parent, to which it is moved; 0 for a root').optional(),
    progress: z
      .number()
      .refine((value) => value === 0 || value === 1, 'must be 0 or 1')
      .optional()
      .describe('1 completes a leaf, and 0 opens it'),
    fields,
    tags,
    priority,
    blocked_by,
    note,
    assignee,
    hold,
    archived,
  }
}

type Input = InputOf<ReturnType<typeof input>>

export const upsertCommand = defineCommand({
  name: 'creative_upsert',
  description:
    'Update the Creative that has an external_id, or create it if there is none. ' +
    'What is left out stays as it is, and a call that makes no difference writes nothing.',
  group: 'tree',
  reach: 'unlisted',
  destructive: true,
  input,
  kind: 'write',
  async run(args, scope) {
    const holder = await holderOfExternalId(scope.tx, args.external_id)
    const [seen] = await see(scope, holder ? [holder] : [])

    const answer = seen ? await update(scope, seen, args) : await create(scope, args)
    return {
      ...(await withDescription(scope, answer)),
      created: !seen,
      changed: answer.version !== seen?.content.version,
    }
  },
  render: (answer) =>
    `${answer.created ? 'Created' : answer.changed ? 'Updated' : 'No change to'} ${changedLine(answer)}`,
})

async function create(scope: WriteScope, args: Input): Promise<Changed> {
  if (args.description === undefined)
    throw new PleachError(
      'invalid',
      `No Creative that you may read has the external id ${quoted(args.external_id)}. Check the id, or give a description to create one.`,
      { details: { argument: 'description' } },
    )

  const { assignee, hold, archived, progress = 0, ...first } = args
  const made = await createCreative(scope, { ...first, progress })
  if ((assignee ?? hold ?? archived) === undefined) return made

  const answer = await updateCreative(scope, { id: made.id, assignee, hold, archived })
  const { node } = await requireSeen(scope, made.id)
  return changed(scope, node, node, [...(made.warnings ?? []), ...(answer.warnings ?? [])])
}

/** It passes on a place or a progress only if that differs: the same parent would put it last. */
async function update(scope: WriteScope, seen: Seen, args: Input): Promise<Changed> {
  const { parent_id, progress, ...others } = args
  const held = contentAt(seen, 'write')
  const isDone = held.progress === 1
  const parentId = parent_id && (await requireSeen(scope, parent_id)).content.id

  return updateCreative(scope, {
    ...others,
    id: held.id,
    ...(parentId !== (seen.parentId ?? 0) && { parent_id }),
    ...(progress === 1 && !isDone && { progress }),
    ...(progress === 0 && isDone && { reopen: true }),
  })
}
