import * as z from 'zod'
import type { NextStep } from '../../../ports/index.js'
import { defineCommand, field, type Scope, step } from '../../core/index.js'
import { connectionOf, needsCredential } from './definitions.js'
import { entities, requireFolderAccess } from './entities.js'
import { planApply, type Planned } from './plan-apply.js'
import { redirectsCredential, removeEntity, reviseEntity } from './revise.js'

const input = () => ({
  files: z.array(z.object({ path: z.string(), content: z.string() })),
  'dry-run': field.flag('Only check').optional(),
  prune: field.flag('Remove what is not among the files').optional(),
})

export interface Applied {
  readonly success: true
  readonly dry_run: boolean
  readonly changes: readonly {
    readonly entity: string
    readonly action: Planned['action']
    readonly version: number
  }[]
  readonly warnings?: readonly string[]
  readonly next: readonly NextStep[]
}

export const applyCommand = defineCommand({
  name: 'apply',
  description: 'Check a folder of scripts, and apply all of it or nothing. See authoring-pack.',
  group: 'scripts',
  destructive: true,
  grows: [{ with: 'workspace', why: 'It compares the folder with every entity.' }],
  input,
  kind: 'write',
  asRead: (args) =>
    args['dry-run']
      ? async (scope) => report(scope, await planApply(args, scope), true)
      : undefined,
  async run(args, scope): Promise<Applied> {
    const plan = await planApply(args, scope)
    requireFolderAccess(scope.actor, 'write')
    for (const { action, file, entity, before } of plan) {
      if (file && action !== 'unchanged') await reviseEntity(scope, file, entity, before)
      else if (entity && action === 'removed') await removeEntity(scope, entity)
      else if (entity?.kind === 'connection' && scope.actor.operator)
        await entities.update(scope.tx, [{ id: entity.id, enabled: true }])
    }
    return report(scope, plan, false)
  },
  render: ({ changes, dry_run }) =>
    [
      ...changes.map((change) => changeLine(change, dry_run)),
      ...(dry_run ? ['That was a dry run: nothing was applied.'] : []),
    ].join('\n'),
})

function report({ actor }: Scope, plan: readonly Planned[], dry_run: boolean): Applied {
  const warnings = plan.flatMap(({ action, label, file, entity, before }) => {
    if (file?.kind !== 'connection') return []
    const hasCredential = entity?.sealed && !redirectsCredential(before, file.content)
    return [
      needsCredential(connectionOf(file.content)) &&
        !hasCredential &&
        `${label} needs its credential. An operator enters it in the console, or with "pleach credential_set".`,
      !actor.operator &&
        action !== 'unchanged' &&
        `${label} cannot be used until an operator enables it.`,
    ].filter((warning) => warning !== false)
  })
  return {
    success: true,
    dry_run,
    changes: plan.map(({ action, label, entity }) => ({
      entity: label,
      action,
      version: (entity?.version ?? 0) + Number(action === 'created' || action === 'updated'),
    })),
    ...(warnings.length > 0 && { warnings }),
    next: dry_run ? [] : [step('See what is there, and what is missing', 'describe')],
  }
}

function changeLine(
  { entity, action, version }: Applied['changes'][number],
  isDryRun: boolean,
): string {
  const what = isDryRun && action !== 'unchanged' ? `would be ${action}` : action
  return action === 'removed' ? `${entity}: ${what}` : `${entity}: ${what}, version ${version}`
}
