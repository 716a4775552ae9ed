import type { Reader } from '../../ports/index.js'
import { isOptionKey, onceKeys, PURGED } from './commands/once.js'
import type { WriteScope } from './commands/scope.js'
import { type AlsoErased, type Erasure, holdsCondemned } from './modules/erasure.js'

/** The option `once` keeps any command's answer, which no module may recognise. Those all go. */
export async function condemnAnswers(tx: Reader, erasure: Erasure): Promise<void> {
  for await (const chunk of onceKeys.scan(tx))
    for (const { id, key, answer } of chunk)
      if (
        (isOptionKey(key) && answer !== null) ||
        erasure.person?.isNamedIn(answer) ||
        (await holdsCondemned(erasure, { answer }))
      )
        erasure.idsIn(onceKeys.schema).add(id)
}

/** The keys stay, since without its key a retry would run again. */
export async function purgeAnswers({ tx }: WriteScope, erasure: Erasure): Promise<AlsoErased> {
  const blanked = Array.from(erasure.idsIn(onceKeys.schema), (id) => ({
    id,
    call: PURGED,
    answer: null,
  }))
  await onceKeys.update(tx, blanked)
  if (erasure.person) {
    const own = await onceKeys.find(tx, { index: 'key', equal: [erasure.person.id] })
    await onceKeys.delete(tx, own)
  }
  return { remembered_answers: blanked.length }
}
