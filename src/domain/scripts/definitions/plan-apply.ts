import { PleachError } from '../../../ports/index.js'
import { actorsById, isDeactivated } from '../../access/index.js'
import { byId, checkLimit, counted, LIMITS, type Scope } from '../../core/index.js'
import { triggerOf } from './definitions.js'
import {
  entities,
  type Entity,
  entityVersions,
  labelOf,
  lockAgainst,
  requireFolderAccess,
} from './entities.js'
import {
  checkCaps,
  type Declared,
  type Fault,
  type FolderFile,
  lineOfKey,
  readFolder,
} from './read-folder.js'

/** What applying a folder does to one entity. */
export interface Planned {
  readonly action: 'created' | 'updated' | 'unchanged' | 'removed'
  readonly label: string
  readonly file?: Declared
  readonly entity?: Entity
  /** The content that the file replaces. */
  readonly before?: string
}

/** Checks a folder against what is there, and writes nothing. */
export async function planApply(
  { files, prune }: { files: readonly FolderFile[]; prune?: boolean },
  scope: Scope,
): Promise<Planned[]> {
  const { tx, actor, services, now } = scope
  requireFolderAccess(actor, 'read')
  if (files.length === 0)
    throw new PleachError(
      'invalid',
      'The folder holds no files. authoring-pack says what goes in one.',
    )
  checkCaps(files)
  const { declared, faults } = await readFolder(services, files, now)

  const known = await entities.find(tx, { index: 'id' })
  const plan = await planFiles(scope, declared, known)
  const inFolder = new Set(declared.map(labelOf))
  const others = known.filter((entity) => !entity.removed && !inFolder.has(labelOf(entity)))
  if (prune)
    for (const entity of others) plan.push({ action: 'removed', label: labelOf(entity), entity })

  const remaining = [...declared, ...(prune ? [] : others)]
  const sound = declared.filter(({ path }) => !faults.some(({ file }) => file === path))
  faults.push(...missingScripts(sound, remaining))
  if (faults.length > 0) throw faulty(faults)
  checkLimit(LIMITS.entities, 'The environment', remaining.length)

  for (const { action, entity } of plan) {
    const lock = entity && action !== 'unchanged' && (await lockAgainst(scope, entity))
    if (lock) throw new PleachError('conflict', `Nothing was applied: ${lock}`)
  }
  return plan
}

async function planFiles(
  { tx }: Scope,
  declared: readonly Declared[],
  known: readonly Entity[],
): Promise<Planned[]> {
  const byLabel = new Map(known.map((entity) => [labelOf(entity), entity]))
  const versionIds = declared.flatMap((file) => byLabel.get(labelOf(file))?.version_id ?? [])
  const versions = byId(await entityVersions.get(tx, versionIds))
  const authors = await actorsById(
    tx,
    [...versions.values()].map((version) => version.author_id),
  )

  return declared.map((file) => {
    const label = labelOf(file)
    const entity = byLabel.get(label)
    const version = entity && !entity.removed ? versions.get(entity.version_id) : undefined
    const before = version?.content
    // Even with the same text, the script of one who has left needs a new author.
    const author = version && authors.get(version.author_id)
    const isOrphan = file.kind === 'script' && author !== undefined && isDeactivated(author)
    return {
      action: isOrphan ? 'updated' : actionOf(before, file.content),
      label,
      file,
      entity,
      before,
    }
  })
}

function actionOf(before: string | undefined, content: string): Planned['action'] {
  if (before === undefined) return 'created'
  return before === content ? 'unchanged' : 'updated'
}

function missingScripts(
  files: readonly Declared[],
  remaining: readonly Pick<Entity, 'kind' | 'name'>[],
): Fault[] {
  return files.flatMap(({ kind, path, content }) => {
    if (kind !== 'trigger') return []
    const { script } = triggerOf(content)
    if (remaining.some((one) => one.kind === 'script' && one.name === script)) return []
    return {
      file: path,
      line: lineOfKey(content, 'script'),
      problem: `There is no script ${script}`,
    }
  })
}

function faulty(faults: readonly Fault[]): PleachError {
  const lines = faults.map(({ file, line, problem }) => `${file}:${line}: ${problem}`)
  return new PleachError(
    'invalid',
    `The folder has ${counted(faults.length, 'fault')}, so nothing was applied.\n${lines.join('\n')}`,
    { details: { faults } },
  )
}
