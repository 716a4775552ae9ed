import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import {
  defineCommand,
  field,
  type InputOf,
  onceField,
  present,
  type WriteScope,
} from '../../core/index.js'
import { fireDropTriggers } from '../../dispatch/index.js'
import {
  type Creative,
  hostDataOf,
  mergeFields,
  mirrorOf,
  refuseCycle,
  refuseDeadlock,
  requireCreative,
  requireDestination,
  saveTree,
  USUAL_PRIORITY,
  WorkingSet,
} from '../../tree/index.js'
import { firstChildWarnings } from './assign.js'
import { requireBlockers } from './blocked-by.js'
import { type Changed, changedAt, changedLine, withDescription } from './changed.js'
import { insertSeeds, type Seed } from './seeds.js'
import { htmlField, sharedFields } from './shared-fields.js'

export const createFields = () => ({
  description: field
    .longText('Required, but for a link. Markdown, whose first line is the title')
    .optional(),
  parent_id: field.parentId('The parent; leave it out for a root').optional(),
  progress: z.number().min(0).max(1).default(0).describe('From 0 to 1'),
  ...sharedFields(),
  origin_id: field.id('Make a link that shows this Creative').optional(),
})

export type CreateInput = InputOf<ReturnType<typeof createFields>>

export const createCommand = defineCommand({
  name: 'creative_create_service',
  description:
    "Create a Creative: a task, a group of tasks or a note. A parent's progress is the mean of its " +
    'children. Its Main topic has the same id.',
  group: 'tree',
  input: () => ({ ...createFields(), html: htmlField(), once: onceField() }),
  kind: 'write',
  run: async (input, scope) =>
    withDescription(scope, await createCreative(scope, input), input.html),
  render: (answer) => `Created ${changedLine(answer)}`,
})

/** `reservedId` is from `reserveCreativeIds`. */
export async function createCreative(
  scope: WriteScope,
  input: CreateInput,
  reservedId?: number,
): Promise<Changed> {
  const origin =
    input.origin_id === undefined
      ? undefined
      : await requireCreative(scope, input.origin_id, 'read')
  const seed = origin ? linkSeed(origin, input) : await contentSeed(scope, input)
  const destination = await requireDestination(scope, input)
  if (origin && destination.parent) await refuseCycle(scope.tx, origin, destination.parent)

  const set = new WorkingSet(scope)
  const ids = reservedId === undefined ? undefined : [reservedId]
  const created = present(
    (await insertSeeds(scope, set, destination, [seed], ids)).get(seed),
    'new Creative',
  )
  await saveTree(set)
  await fireDropTriggers(scope, set)
  if (origin || created.blocked_by.length > 0) await refuseDeadlock(scope, created, 'place')

  const warnings = firstChildWarnings(set, destination.parent)
  if (origin && input.description !== undefined)
    warnings.push("A link shows its origin's description, so the one given was not kept.")

  // Whoever may add to a parent may read it.
  const content = origin ?? created
  const answer = changedAt(destination.parent?.id ?? null, created, content, warnings)
  return { ...answer, ...hostDataOf(content) }
}

async function contentSeed(scope: WriteScope, input: CreateInput): Promise<Seed> {
  const { description, progress, tags = [], note = false, priority = USUAL_PRIORITY } = input
  if (description === undefined) {
    throw new PleachError(
      'invalid',
      'A new Creative needs a description, or origin_id to make a link.',
      {
        details: { argument: 'description' },
      },
    )
  }
  const blocked_by = await requireBlockers(scope, input.blocked_by ?? [])
  const hostData = { external_id: input.external_id ?? '', fields: mergeFields({}, input.fields) }
  return {
    description,
    fields: { own_progress: progress, tags, note, priority, blocked_by, ...hostData },
    children: [],
  }
}

function linkSeed(
  origin: Creative,
  { progress, tags, note, priority, blocked_by, external_id, fields }: CreateInput,
): Seed {
  if (
    progress !== 0 ||
    (tags ?? note ?? priority ?? blocked_by ?? external_id ?? fields) !== undefined
  ) {
    throw new PleachError(
      'invalid',
      `A link has no state of its own. Set that on its origin, Creative ${origin.id}.`,
    )
  }
  return { description: '', fields: { origin_id: origin.id, ...mirrorOf(origin) }, children: [] }
}
