import type { Reader } from '../../ports/index.js'
import { onceKeys, PURGED } from './commands/once.js'
import type { WriteScope } from './commands/scope.js'
import { type Erasure, holdsCondemned } from './modules/erasure.js'

export async function condemnAnswers(tx: Reader, erasure: Erasure): Promise<void> {
  for await (const chunk of onceKeys.scan(tx))
    for (const { id, answer } of chunk)
      if (await holdsCondemned(erasure, { answer })) erasure.onceKeyIds.add(id)
}

/** The keys stay, since without its key a retry would run again. */
export function purgeAnswers({ tx }: WriteScope, { onceKeyIds }: Erasure): Promise<void> {
  return onceKeys.update(
    tx,
    Array.from(onceKeyIds, (id) => ({ id, call: PURGED, answer: null })),
  )
}
