import { PleachError } from '../../ports/index.js'
import { quoted, type Scope, unique, type WriteScope } from '../core/index.js'
import { seeIds } from '../tree/index.js'
import type { SyncAnswer } from './answer.js'
import { makeEdits } from './apply/make.js'
import type { SyncInput } from './input.js'
import { changesOnlyFile, type Prepared, prepareSync } from './prepare.js'
import { reportSync } from './report.js'
import { type NextTie, saveTie } from './ties/stored.js'

export { previewSync } from './preview.js'

type Standing = Pick<NextTie, 'shape' | 'homeId' | 'topIds'>

export async function syncFile(scope: WriteScope, input: SyncInput): Promise<SyncAnswer> {
  const prepared = await prepareSync(scope, input)
  const { merge, refused, stored, reading } = prepared
  const { ids, topIds, warnings } = await makeEdits(scope, prepared)
  const outcome = merge.conclude({ ids, refused })

  const standing = standingOf(prepared, topIds)
  if (standing.topIds.length === 0) throw nothingToTie(prepared)
  await saveTie(scope, input, stored, { ...standing, reading, base: outcome.base })
  return reportSync(prepared, outcome, await idOf(scope, standing), warnings)
}

export async function dryRunSync(scope: Scope, input: SyncInput): Promise<SyncAnswer> {
  const prepared = await prepareSync(scope, input)
  const { merge, refused, ground } = prepared
  const outcome = merge.conclude({ ids: new Map(), refused })
  const tops = ground.side.items.filter(({ parent }) => parent === undefined).map(({ id }) => id)
  return reportSync(prepared, outcome, await idOf(scope, standingOf(prepared, tops)), [])
}

export async function isHarmlessSync(scope: Scope, input: SyncInput): Promise<boolean> {
  return changesOnlyFile(await prepareSync(scope, input))
}

function standingOf({ footing, stored, ground }: Prepared, shownTops: readonly number[]): Standing {
  const homeId = footing.home?.id ?? 0
  if (footing.tops === 'all') return { shape: 'under', homeId, topIds: [homeId] }

  // One that is hidden, deleted or moved away may come back.
  const away = (stored?.tops ?? [])
    .map((top) => top.creative_id)
    .filter((id) => !ground.shown.has(id))
  const topIds = unique([...shownTops, ...away])
  return { shape: topIds.length === 1 ? 'one' : 'several', homeId, topIds }
}

async function idOf(scope: Scope, { shape, homeId, topIds }: Standing): Promise<number | null> {
  if (shape !== 'several') return topIds[0] ?? null
  return topIds.length > 0 && (await seeIds(scope, [homeId])).has(homeId) ? homeId : null
}

function nothingToTie({ input, refused }: Prepared): PleachError {
  const [why = 'It has no item.'] = refused.values()
  return new PleachError('conflict', `No item of ${quoted(input.file)} could be imported. ${why}`)
}
