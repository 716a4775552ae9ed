import {
  byId,
  type Consequence,
  consequence,
  type Departure,
  type WriteScope,
} from '../core/index.js'
import { entities, entityVersions, labelOf, liveEntities } from './definitions/entities.js'
import { removeEntity } from './definitions/revise.js'
import { abortRun } from './runs/abort.js'
import { runs } from './runs/run-table.js'

/**
 * A script is not handed over: it would then run with the access of someone who never read it.
 * Whoever applies it again becomes its author.
 */
export async function endScripts(scope: WriteScope, { leaver }: Departure): Promise<Consequence[]> {
  const { tx } = scope
  const unfinished = await runs.find(tx, {
    index: 'status',
    equal: [['running', 'paused', 'waiting']],
  })
  const own = unfinished.filter((run) => [run.starter_id, ...run.limited_by].includes(leaver.id))
  for (const run of own) await abortRun(scope, run, `${leaver.name} was deactivated.`)

  const live = await liveEntities(tx)
  const locked = live.filter((entity) => entity.locked_by === leaver.id)
  await entities.update(
    tx,
    locked.map(({ id }) => ({ id, locked_by: 0, lock_reason: '' })),
  )

  const versions = byId(
    await entityVersions.get(
      tx,
      live.map((entity) => entity.version_id),
    ),
  )
  const written = live.filter((entity) => versions.get(entity.version_id)?.author_id === leaver.id)
  const triggers = written.filter(({ kind }) => kind === 'trigger')
  for (const trigger of triggers) await removeEntity(scope, trigger)

  return [
    consequence('ended', { what: 'runs', noun: 'run', labels: own.map(({ id }) => id) }),
    consequence('ended', { what: 'locks', noun: 'lock', labels: locked.map(labelOf) }),
    consequence('ended', {
      what: 'triggers',
      noun: 'trigger',
      labels: triggers.map(({ name }) => name),
    }),
    consequence('kept', {
      what: 'scripts',
      noun: 'script',
      labels: written.filter(({ kind }) => kind === 'script').map(({ name }) => name),
      remark: 'which cannot run until applied again',
    }),
  ]
}
