import * as z from 'zod'
import { defineCommand, type InputOf, step } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { checkLimit, LIMITS } from '../commands/limits.js'
import { type NextStep, PleachError } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import { byId } from '../storage/collections.js'
import { counted } from '../text/words.js'
import { connectionOf, needsCredential, triggerOf } from './definitions.js'
import {
  entities,
  type Entity,
  entityVersions,
  labelOf,
  lockAgainst,
  requireFolderAccess,
} from './entities.js'
import { checkCaps, type Declared, type Fault, lineOfKey, readFolder } from './read-folder.js'
import { redirectsCredential, removeEntity, reviseEntity } from './revise.js'

const input = {
  files: z.array(z.object({ path: z.string(), content: z.string() })),
  'dry-run': field.flag('Only check').optional(),
  prune: field.flag('Remove what is not among the files').optional(),
}

export interface Applied {
  readonly success: true
  readonly dry_run: boolean
  readonly changes: readonly {
    readonly entity: string
    readonly action: Step['action']
    readonly version: number
  }[]
  readonly warnings?: readonly string[]
  readonly next: readonly NextStep[]
}

interface Step {
  readonly action: 'created' | 'updated' | 'unchanged' | 'removed'
  readonly label: string
  readonly file?: Declared
  readonly entity?: Entity
  readonly before?: string
}

export const applyCommand = defineCommand({
  name: 'apply',
  description: 'Check a folder of scripts, and apply all of it or nothing. See authoring-pack.',
  group: 'scripts',
  destructive: true,
  input,
  kind: 'write',
  asRead: (args) =>
    args['dry-run'] ? async (scope) => report(scope, await plan(args, scope), true) : undefined,
  async run(args, scope): Promise<Applied> {
    const steps = await plan(args, scope)
    requireFolderAccess(scope.actor, 'write')
    for (const { action, file, entity, before } of steps) {
      if (file && action !== 'unchanged') await reviseEntity(scope, file, entity, before)
      else if (entity && action === 'removed') await removeEntity(scope, entity)
      else if (entity?.kind === 'connection' && scope.actor.operator)
        await entities.update(scope.tx, [{ id: entity.id, enabled: true }])
    }
    return report(scope, steps, false)
  },
  render: ({ changes, dry_run }) =>
    [
      ...changes.map(
        ({ entity, action, version }) =>
          `${entity}: ${dry_run && action !== 'unchanged' ? 'would be ' : ''}${action}${action === 'removed' ? '' : `, version ${version}`}`,
      ),
      ...(dry_run ? ['That was a dry run: nothing was applied.'] : []),
    ].join('\n'),
})

async function plan({ files, prune }: InputOf<typeof input>, scope: Scope): Promise<Step[]> {
  const { tx, actor, services, now } = scope
  requireFolderAccess(actor, 'read')
  if (files.length === 0)
    throw new PleachError(
      'invalid',
      'The folder holds no files. authoring-pack says what goes in one.',
    )
  checkCaps(files)
  const { declared, faults } = await readFolder(services, files, now)

  const known = new Map(
    (await entities.find(tx, { index: 'id' })).map((entity) => [labelOf(entity), entity]),
  )
  const live = [...known.values()].filter((entity) => !entity.removed)
  const contents = byId(
    await entityVersions.get(
      tx,
      declared.flatMap((file) => known.get(labelOf(file))?.version_id ?? []),
    ),
  )
  const steps = declared.map((file): Step => {
    const entity = known.get(labelOf(file))
    const before = entity && !entity.removed ? contents.get(entity.version_id)?.content : undefined
    return {
      action: before === undefined ? 'created' : before === file.content ? 'unchanged' : 'updated',
      label: labelOf(file),
      file,
      entity,
      before,
    }
  })
  const others = live.filter((entity) => !steps.some(({ label }) => label === labelOf(entity)))
  if (prune)
    steps.push(
      ...others.map((entity) => ({ action: 'removed', label: labelOf(entity), entity }) as const),
    )

  const scripts = [...declared, ...(prune ? [] : others)]
    .filter(({ kind }) => kind === 'script')
    .map(({ name }) => name)
  for (const { kind, path, content } of declared) {
    const script =
      kind === 'trigger' && !faults.some(({ file }) => file === path)
        ? triggerOf(content).script
        : undefined
    if (script && !scripts.includes(script))
      faults.push({
        file: path,
        line: lineOfKey(content, 'script'),
        problem: `There is no script ${script}`,
      })
  }
  if (faults.length > 0) throw faulty(faults)
  checkLimit(LIMITS.entities, 'The environment', declared.length + (prune ? 0 : others.length))

  for (const { action, entity } of steps) {
    const lock = entity && action !== 'unchanged' && (await lockAgainst(scope, entity))
    if (lock) throw new PleachError('conflict', `Nothing was applied: ${lock}`)
  }
  return steps
}

function faulty(faults: readonly Fault[]): PleachError {
  const lines = faults.map(({ file, line, problem }) => `${file}:${line}: ${problem}`)
  return new PleachError(
    'invalid',
    `The folder has ${counted(faults.length, 'fault')}, so nothing was applied.\n${lines.join('\n')}`,
    { details: { faults } },
  )
}

function report({ actor }: Scope, steps: readonly Step[], dry_run: boolean): Applied {
  const warnings = steps.flatMap(({ action, label, file, entity, before }) => {
    if (file?.kind !== 'connection') return []
    const hasCredential = entity?.sealed && !redirectsCredential(before, file.content)
    return [
      needsCredential(connectionOf(file.content)) &&
        !hasCredential &&
        `${label} needs its credential, which a person enters with: pleach credential_set --connection ${file.name} --value -`,
      !actor.operator &&
        action !== 'unchanged' &&
        `${label} cannot be used until an operator enables it.`,
    ].filter((warning) => warning !== false)
  })
  return {
    success: true,
    dry_run,
    changes: steps.map(({ action, label, entity }) => ({
      entity: label,
      action,
      version: (entity?.version ?? 0) + Number(action === 'created' || action === 'updated'),
    })),
    ...(warnings.length > 0 && { warnings }),
    next: dry_run ? [] : [step('See what is there, and what is missing', 'describe')],
  }
}
