import {
  PleachError,
  type Query,
  type Reader,
  type Skill,
  type SkillEvaluator,
  type SkillSummary,
  type Verdict,
} from '../../ports/index.js'
import {
  defineTable,
  firstById,
  integer,
  json,
  oneOf,
  type RowOf,
  text,
  type WriteScope,
} from '../core/index.js'
import { type DraftRequest, DraftReview } from './draft.js'

/** How the path of a skill starts, if it is served from the store. */
export const STORE_PATH = 'store:'

/** On their way to being active. */
export const PENDING_STATES = ['draft', 'evaluated', 'staged'] as const
export const SKILL_STATES = [...PENDING_STATES, 'active', 'archived', 'rejected'] as const
export type SkillState = (typeof SKILL_STATES)[number]

export interface LifecycleStep {
  readonly state: SkillState
  readonly actor_id: number
  readonly at: number
  /** Why it was rejected. */
  readonly reason?: string
}

/** The name, description and body of a version never change. */
export const skillVersions = defineTable('skill_versions', {
  columns: {
    name: text,
    version: integer,
    description: text,
    body: text,
    owner_id: integer,
    state: oneOf<SkillState>(),
    steps: json<readonly LifecycleStep[]>(),
    verdict: json<Verdict | null>(),
    /** The version that was active when this one took over; 0 if none was. */
    replaced: integer,
  },
  indexes: { state: ['state', 'name'], listed: ['state'] },
  unique: { name: ['name', 'version'] },
})

export type SkillVersion = RowOf<typeof skillVersions>

/** Checks structure and injection, which decide, and novelty, which only informs. */
export const builtInEvaluator: SkillEvaluator = {
  async evaluate(candidate, inventory) {
    try {
      const others = inventory.filter(({ name }) => name !== candidate.name)
      return { passed: true, findings: new DraftReview(others).review(candidate).result.warnings }
    } catch (error) {
      if (error instanceof PleachError) return { passed: false, findings: [error.message] }
      throw error
    }
  },
}

/** The same draft by the same owner, sent again while it waits, is the same version. */
export async function addVersion(
  { tx, actor, now }: WriteScope,
  draft: DraftRequest,
  ownerId = actor.id,
): Promise<SkillVersion> {
  const { name, description, body } = draft
  const last = await skillVersions.first(tx, { index: 'name', equal: [name], descending: true })
  if (
    last?.state === 'draft' &&
    last.owner_id === ownerId &&
    last.description === description &&
    last.body === body
  )
    return last

  const steps = [{ state: 'draft', actor_id: actor.id, at: now }] as const
  const version = (last?.version ?? 0) + 1
  return skillVersions.insertOne(tx, {
    name,
    version,
    description,
    body,
    owner_id: ownerId,
    state: 'draft',
    steps,
    verdict: null,
    replaced: 0,
  })
}

/** In order of id, which for one skill is that of its versions. */
export async function versionsIn(
  tx: Reader,
  states: readonly SkillState[],
  { name, ...stretch }: { name?: string } & Omit<Query, 'index' | 'equal'>,
): Promise<SkillVersion[]> {
  const inState = (state: SkillState) =>
    name === undefined
      ? skillVersions.find(tx, { index: 'listed', equal: [state], ...stretch })
      : skillVersions.find(tx, { index: 'state', equal: [state, name], ...stretch })
  return firstById(await Promise.all(states.map(inState)), stretch)
}

/** The version asked for, or else the newest that is in one of the states. */
export async function requireVersion(
  tx: Reader,
  { name, version }: { name: string; version?: number },
  states: readonly SkillState[],
): Promise<SkillVersion> {
  const [newest] =
    version === undefined ? await versionsIn(tx, states, { name, descending: true, limit: 1 }) : []
  const row =
    newest ??
    (await skillVersions.first(tx, {
      index: 'name',
      equal: version === undefined ? [name] : [name, version],
      descending: true,
    }))
  if (!row)
    throw new PleachError(
      'not_found',
      `The store has no ${version === undefined ? 'version' : `version ${version}`} of a skill ${name}. "pleach skills versions" lists them.`,
    )
  if (states.includes(row.state)) return row
  throw new PleachError(
    'conflict',
    `Version ${row.version} of ${name} is ${row.state}, and this takes one that is ${states.join(' or ')}. The order is draft, evaluate, stage, activate.`,
  )
}

export async function advance(
  { tx, actor, now }: WriteScope,
  row: SkillVersion,
  state: SkillState,
  {
    reason,
    ...more
  }: Partial<Pick<SkillVersion, 'verdict' | 'replaced'>> & { reason?: string } = {},
): Promise<SkillVersion> {
  const change = {
    id: row.id,
    state,
    steps: [...row.steps, { state, actor_id: actor.id, at: now, ...(reason && { reason }) }],
    ...more,
  }
  await skillVersions.update(tx, [change])
  return { ...row, ...change }
}

export function activeVersion(tx: Reader, name: string): Promise<SkillVersion | undefined> {
  return skillVersions.first(tx, { index: 'state', equal: ['active', name] })
}

export async function activate(scope: WriteScope, row: SkillVersion): Promise<SkillVersion> {
  const active = await activeVersion(scope.tx, row.name)
  if (active) await advance(scope, active, 'archived')
  return advance(scope, row, 'active', { replaced: active?.version ?? 0 })
}

/** Each rollback goes one version further back. */
export async function rollBack(scope: WriteScope, name: string): Promise<SkillVersion> {
  const active = await requireVersion(scope.tx, { name }, ['active'])
  if (active.replaced === 0) {
    throw new PleachError(
      'conflict',
      `No version of ${name} was active before version ${active.version}. "pleach skills archive ${name}" takes it out of use.`,
    )
  }
  await advance(scope, active, 'archived')
  return advance(
    scope,
    await requireVersion(scope.tx, { name, version: active.replaced }, ['archived']),
    'active',
  )
}

export async function activeSkills(tx: Reader): Promise<Skill[]> {
  return (await skillVersions.find(tx, { index: 'state', equal: ['active'] })).map(
    ({ name, description, body, version }) => ({
      name,
      description,
      body,
      metadata: {},
      allowedTools: [],
      warnings: [],
      path: `${STORE_PATH}${name}@${version}`,
      assets: [],
      readAsset: async () => undefined,
    }),
  )
}

export function refuseCollision(name: string, inventory: readonly SkillSummary[]): void {
  if (!inventory.some((skill) => skill.name === name)) return
  throw new PleachError(
    'conflict',
    `A skill named ${name} is in use already. Draft this one under another name.`,
  )
}
