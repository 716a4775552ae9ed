import * as z from 'zod'
import { actorsById } from '../../access/index.js'
import { defineCommand, isoTime, type Scope, unique } from '../../core/index.js'
import { namesIn, needsCredential } from '../definitions/definitions.js'
import {
  type Entity,
  type EntityVersion,
  labelOf,
  liveEntities,
  NEVER,
  requireEntity,
  requireFolderAccess,
} from '../definitions/entities.js'
import { type EntitySummary, summaryOf } from '../definitions/entity-commands.js'
import { loadVersions, storedConnection, storedTrigger } from '../definitions/versions.js'
import { runLine, type RunSummary, summarise } from './payload.js'
import { runs } from './run-table.js'
import { maySee, type Run } from './runs.js'

const RECENT_RUNS = 10

export interface Described extends EntitySummary {
  readonly author: string | undefined
  readonly uses: readonly string[]
  readonly used_by: readonly string[]
  readonly missing: readonly string[]
  readonly locked_by?: string
  readonly lock_reason?: string
  /** For a webhook, shown to its author and operators: where on the server to POST. */
  readonly url?: string
  readonly next_at?: string
}

export type Description = { readonly recent_runs: readonly RunSummary[] } & (
  Described | { readonly entities: readonly Described[] }
)

export const describeCommand = defineCommand({
  name: 'describe',
  description:
    'The environment or one entity: what it uses, what uses it, what is missing, its runs.',
  group: 'scripts',
  secrets: ['url'],
  grows: [
    {
      with: 'workspace',
      why: 'It finds what uses what among the entities, of which there are at most 1,000.',
    },
  ],
  input: () => ({ name: z.string().optional() }),
  kind: 'read',
  async run({ name }, scope): Promise<Description> {
    const { tx, actor } = scope
    requireFolderAccess(actor, 'read')
    const entity = name === undefined ? undefined : await requireEntity(tx, name)
    const all = await describeAll(scope)
    const one = entity && all.find((described) => labelOf(described) === labelOf(entity))

    const range =
      entity?.kind === 'script'
        ? ({ index: 'script', equal: [entity.name] } as const)
        : ({ index: 'id' } as const)
    const newest = await runs.find(tx, { ...range, descending: true, limit: 200 })
    const recent = newest.filter((run) => maySee(actor, run) && (!one || involves(run, one)))
    return {
      ...(one ?? { entities: all }),
      recent_runs: recent.slice(0, RECENT_RUNS).map(summarise),
    }
  },
  render: (answer) =>
    [
      ...('entities' in answer ? answer.entities : [answer]).map(describedText),
      ...answer.recent_runs.map(runLine),
    ].join('\n') || 'Nothing is applied yet. See: pleach authoring-pack',
})

async function describeAll({ tx, actor, readOnly }: Scope): Promise<Described[]> {
  const live = await liveEntities(tx)
  const versionOf = await loadVersions(tx, live)
  const people = await actorsById(
    tx,
    live.flatMap((entity) => [entity.locked_by, versionOf(entity).author_id]),
  )
  const uses = new Map(live.map((entity) => [labelOf(entity), usesOf(entity, versionOf(entity))]))

  return live.map((entity) => {
    const own = uses.get(labelOf(entity)) ?? []
    const authorId = versionOf(entity).author_id
    const isConnection = entity.kind === 'connection'
    const missing = [
      ...own.filter((label) => !uses.has(label)),
      isConnection &&
        needsCredential(storedConnection(versionOf(entity))) &&
        entity.sealed === '' &&
        'its credential, which a person enters',
      isConnection && !entity.enabled && "an operator's enabling",
    ]
    return {
      ...summaryOf(entity),
      author: people.get(authorId)?.name,
      uses: own,
      used_by: [...uses]
        .filter(([, used]) => used.includes(labelOf(entity)))
        .map(([label]) => label),
      missing: missing.filter((one) => one !== false),
      ...(entity.locked_by !== 0 && {
        locked_by: people.get(entity.locked_by)?.name,
        lock_reason: entity.lock_reason,
      }),
      ...(entity.hook !== '' &&
        (actor.operator || actor.id === authorId) &&
        !readOnly && { url: `/hooks/${entity.hook}` }),
      ...(entity.due_at !== NEVER && { next_at: isoTime(entity.due_at) }),
    }
  })
}

function involves(run: Run, { kind, name, used_by }: Described): boolean {
  if (kind === 'script') return run.script === name
  if (kind === 'trigger') return run.trigger === name
  return used_by.includes(`scripts/${run.script}`)
}

function usesOf({ kind }: Entity, version: EntityVersion): string[] {
  if (kind === 'trigger') return [`scripts/${storedTrigger(version).script}`]
  return kind === 'script' ? unique(namesIn(version.content).map(labelOf)) : []
}

function describedText(one: Described): string {
  const facts = {
    uses: one.uses.join(', '),
    'used by': one.used_by.join(', '),
    missing: one.missing.join(', '),
    'locked by': one.locked_by,
    'POST to': one.url,
    'next at': one.next_at,
  }
  return [
    `${labelOf(one)} v${one.version}, by ${one.author}`,
    ...Object.entries(facts).flatMap(([key, value]) => (value ? `  ${key}: ${value}` : [])),
  ].join('\n')
}
