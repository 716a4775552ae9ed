import type { NextStep, Verdict } from '../../ports/index.js'
import { actorsById } from '../access/index.js'
import { isoTime, present, type Scope, step } from '../core/index.js'
import { revealInvisible } from './injection.js'
import type { SkillState, SkillVersion } from './lifecycle.js'

const NEXT_COMMAND: Partial<
  Record<SkillState, 'skill_evaluate' | 'skill_stage' | 'skill_activate'>
> = {
  draft: 'skill_evaluate',
  evaluated: 'skill_stage',
  staged: 'skill_activate',
}

export interface VersionPayload {
  readonly name: string
  readonly version: number
  readonly state: SkillState
  readonly description: string
  readonly owner: string | null
  readonly verdict: Verdict | null
  readonly steps: readonly {
    readonly state: SkillState
    readonly actor: string | null
    readonly at: string
    readonly reason?: string
  }[]
  readonly next?: readonly NextStep[]
}

export async function payloadsOf(
  { tx }: Scope,
  rows: readonly SkillVersion[],
): Promise<VersionPayload[]> {
  const actors = await actorsById(
    tx,
    rows.flatMap((row) => [row.owner_id, ...row.steps.map(({ actor_id }) => actor_id)]),
  )
  const nameOf = (id: number) => actors.get(id)?.name ?? null
  return rows.map(({ name, version, state, description, owner_id, verdict, steps }) => ({
    name,
    version,
    state,
    description,
    owner: nameOf(owner_id),
    verdict,
    steps: steps.map((one) => ({
      state: one.state,
      actor: nameOf(one.actor_id),
      at: isoTime(one.at),
      ...(one.reason && { reason: one.reason }),
    })),
  }))
}

export async function payloadOf(scope: Scope, row: SkillVersion): Promise<VersionPayload> {
  const tool = NEXT_COMMAND[row.state]
  const next = tool && [
    step('Read it', 'skill_version', { name: row.name, version: row.version }),
    step('The next step', tool, { name: row.name, version: row.version }),
  ]
  return {
    ...present((await payloadsOf(scope, [row]))[0], 'version payload'),
    ...(next && { next }),
  }
}

export function versionText({
  name,
  version,
  state,
  description,
  verdict,
  steps,
}: VersionPayload): string {
  const last = steps.at(-1)
  const lines = [
    description,
    ...(verdict?.findings ?? []),
    ...(last?.reason ? [last.reason] : []),
  ].map((line) => `  ${revealInvisible(line)}`)
  return [`${name} v${version}: ${state} (${last?.actor}, ${last?.at})`, ...lines].join('\n')
}
