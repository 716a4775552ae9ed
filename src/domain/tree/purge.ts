import type { Reader } from '../../ports/index.js'
import { asRows, type Erasure, unique, type WriteScope } from '../core/index.js'
import { blockings } from './blockers.js'
import { creatives, descriptions } from './creatives.js'
import { formerPlaces } from './former-places.js'
import { events, pastDescriptions } from './history.js'
import { taggings } from './tags.js'
import { trashings } from './trash.js'

export async function condemnTrash(tx: Reader, { request, creativeIds }: Erasure): Promise<void> {
  if (!('trash' in request)) return
  for (const entry of await trashings.find(tx, { index: 'id' }))
    for (const id of [entry.id, ...entry.child_ids]) creativeIds.add(id)
}

export async function purgeCreatives(
  { tx }: WriteScope,
  { creativeIds: ids }: Erasure,
): Promise<void> {
  const own = { index: 'creative', equal: [[...ids]] } as const

  const blocked = await blockings.find(tx, { index: 'blocker', equal: [[...ids]] })
  const waiting = await creatives.get(tx, unique(blocked.map((edge) => edge.creative_id)))
  await creatives.update(
    tx,
    waiting.map(({ id, blocked_by }) => ({
      id,
      blocked_by: blocked_by.filter((other) => !ids.has(other)),
    })),
  )
  await blockings.delete(tx, [...blocked, ...(await blockings.find(tx, own))])

  const history = await events.find(tx, own)
  await pastDescriptions.delete(tx, history)
  await events.delete(tx, history)
  await taggings.delete(tx, await taggings.find(tx, own))

  const orphaned = await formerPlaces.find(tx, { index: 'parent', equal: [[...ids]] })
  await formerPlaces.delete(tx, orphaned)
  for (const table of [descriptions, creatives, trashings, formerPlaces])
    await table.delete(tx, asRows(ids))
}
