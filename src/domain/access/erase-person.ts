import { PleachError, type Writer } from '../../ports/index.js'
import type { ErasedPerson } from '../core/index.js'
import { actors, saveActor, type StoredActor } from './actors.js'
import { shares } from './shares.js'

/** The row stays, so that all that points to it still has an author. */
export async function eraseIdentity(tx: Writer, person: ErasedPerson): Promise<void> {
  await saveActor(tx, {
    ...(await actors.getKnown(tx, person.id)),
    name: person.standIn,
    email: '',
    display_name: '',
    external_id: '',
    operator: false,
    access: 'no_access',
    erased: true,
  })
  await shares.delete(tx, await shares.find(tx, { index: 'actor', equal: [person.id] }))
}

export function refuseErased({ name, erased }: StoredActor): void {
  if (!erased) return
  throw new PleachError(
    'conflict',
    `${name} was erased, and cannot be changed or brought back. Add a new person instead.`,
  )
}
