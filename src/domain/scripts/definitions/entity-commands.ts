import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { actors } from '../../access/index.js'
import {
  defineCommand,
  field,
  type InputOf,
  isoTime,
  LIMITS,
  quoted,
  type Scope,
} from '../../core/index.js'
import {
  entities,
  type Entity,
  entityVersions,
  type Kind,
  kindOf,
  KINDS,
  labelOf,
  liveEntities,
  lockAgainst,
  requireEntity,
  requireFolderAccess,
} from './entities.js'
import { removeEntity } from './revise.js'

export interface EntitySummary {
  readonly kind: Kind
  readonly name: string
  readonly version: number
  readonly locked?: true
}

export interface EntityAnswer extends Partial<EntitySummary> {
  readonly entities?: readonly EntitySummary[]
  readonly author?: string
  readonly created_at?: string
  readonly content?: string
  readonly deleted?: true
}

const input = () => ({
  kind: field.line('script, connection, trigger or store').optional(),
  name: z.string().optional(),
  version: field.numberAsText().optional(),
  delete: z.boolean().optional(),
})

export const entityCommand = defineCommand({
  name: 'entity',
  description: 'List entities, show one with its content, or delete one.',
  group: 'scripts',
  destructive: true,
  grows: [
    {
      with: 'workspace',
      narrowedBy: ['name'],
      why: 'It lists the entities, of which there are at most 1,000.',
    },
  ],
  input,
  kind: 'write',
  asRead: (args) => (args.delete ? undefined : (scope) => show(args, scope)),
  async run({ kind, name, version }, scope): Promise<EntityAnswer> {
    requireFolderAccess(scope.actor, 'write')
    if (kind === undefined || name === undefined || version !== undefined)
      throw new PleachError('invalid', 'delete takes a kind and a name, and no version.')

    const entity = await requireEntity(scope.tx, name, requireKind(kind))
    const lock = await lockAgainst(scope, entity)
    if (lock) throw new PleachError('conflict', lock)
    await removeEntity(scope, entity)
    return { ...summaryOf(entity), deleted: true }
  },
  render({ entities: all, content, kind, name }) {
    if (all) return all.map(summaryLine).join('\n') || 'No entities.'
    return content?.trimEnd() ?? `Deleted the ${kind} ${name}.`
  },
})

export const lockCommand = defineCommand({
  name: 'lock',
  description: 'Keep others from applying over an entity.',
  group: 'scripts',
  destructive: true,
  input: () => ({
    name: z.string(),
    release: z.boolean().optional(),
    reason: field.line('', LIMITS.reason).optional(),
  }),
  kind: 'write',
  async run({ name, release = false, reason = '' }, scope) {
    const { tx, actor } = scope
    requireFolderAccess(actor, 'write')
    const entity = await requireEntity(tx, name)
    const lock = await lockAgainst(scope, entity)
    if (lock && !(release && actor.operator)) throw new PleachError('conflict', lock)

    await entities.update(tx, [
      { id: entity.id, locked_by: release ? 0 : actor.id, lock_reason: release ? '' : reason },
    ])
    return { success: true, entity: labelOf(entity), locked: !release }
  },
  render: ({ entity, locked }) => `${locked ? 'Locked' : 'Released'} ${entity}.`,
})

export function summaryOf({ kind, name, version, locked_by }: Entity): EntitySummary {
  return { kind, name, version, ...(locked_by !== 0 && { locked: true }) }
}

function summaryLine(summary: EntitySummary): string {
  return `${labelOf(summary)} v${summary.version}${summary.locked ? ', locked' : ''}`
}

async function show(
  { kind: word, name, version }: InputOf<ReturnType<typeof input>>,
  { tx, actor }: Scope,
): Promise<EntityAnswer> {
  requireFolderAccess(actor, 'read')
  const kind = word === undefined ? undefined : requireKind(word)
  if (name === undefined && version !== undefined)
    throw new PleachError('invalid', 'version needs the name of an entity.')
  if (name === undefined)
    return { entities: (await liveEntities(tx, kind ? [kind] : KINDS)).map(summaryOf) }

  const entity = await requireEntity(tx, name, kind)
  const shown = await entityVersions.first(tx, {
    index: 'entity',
    equal: [entity.id, version ?? entity.version],
  })
  if (!shown)
    throw new PleachError(
      'not_found',
      `${labelOf(entity)} has the versions 1 to ${entity.version}.`,
    )
  const author = (await actors.getKnown(tx, shown.author_id)).name
  return {
    ...summaryOf(entity),
    version: shown.version,
    author,
    created_at: isoTime(shown.created_at),
    content: shown.content,
  }
}

function requireKind(word: string): Kind {
  const kind = kindOf(word)
  if (kind) return kind
  throw new PleachError(
    'invalid',
    `${quoted(word)} is not a kind of entity. The kinds: ${KINDS.join(', ')}.`,
  )
}
