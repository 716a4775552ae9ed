import type * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { integer, json, text } from '../tables/columns.js'
import { defineTable } from '../tables/table.js'
import { fingerprint } from '../text/checksum.js'
import { canonicalJson, isRecord } from '../text/json.js'
import { quoted } from '../text/words.js'
import type { Command, WriteCommand } from './command.js'
import type { Scope, WriteScope } from './scope.js'
import { hideSecrets } from './secrets.js'
import * as field from './fields.js'

const KEPT_MS = 24 * 60 * 60 * 1000

/** Each use of a key clears away this many old ones, so that they never pile up. */
const SWEEP = 20

const OPTION = '\n'

/** In place of `call`, once a purge has erased the answer. */
export const PURGED = ''

export const onceKeys = defineTable('once_keys', {
  columns: {
    actor_id: integer,
    key: text,
    call: text,
    answer: json<unknown>(),
    created_at: integer,
  },
  indexes: { age: ['created_at'] },
  unique: { key: ['actor_id', 'key'] },
})

/** With this among its arguments, a write can be sent again safely. */
export function onceField(): z.ZodOptional<z.ZodType<string, string>> {
  return field.line('Your key: a retry within a day runs nothing').optional()
}

/** The row's key for the option `once`. No argument is spelt so, since an argument is one line. */
export function optionKey(once: string): string {
  return OPTION + once
}

export function isOptionKey(key: string): boolean {
  return key.startsWith(OPTION)
}

/** The first answer to this very call, if it had a key and was made within the last day. */
export async function earlierAnswer(
  { tx, actor, now, services }: Scope,
  command: Command,
  input: unknown,
  fallbackKey?: string,
): Promise<{ answer: unknown } | undefined> {
  const key = keyOf(input) ?? fallbackKey
  if (key === undefined) return undefined

  const earlier = await onceKeys.first(tx, { index: 'key', equal: [actor.id, key] })
  if (!earlier || earlier.created_at <= now - KEPT_MS) return undefined
  const named = quoted(key.replace(OPTION, ''))
  if (earlier.call === PURGED) {
    throw new PleachError(
      'conflict',
      `The call with the once key ${named} has run already, and a purge erased its answer. Use a new key for a new call.`,
    )
  }

  const call = callOf(command, input)
  // Release 1 stored a fingerprint in place of the digest.
  if (earlier.call === services.digest.of(call) || earlier.call === fingerprint(call))
    return earlier
  throw new PleachError(
    'conflict',
    `The once key ${named} was used for a call with other arguments. Use a new key for a new call.`,
  )
}

/** Runs a write, unless its key shows that it has run. */
export async function runOnce(
  scope: WriteScope,
  command: WriteCommand,
  input: unknown,
  fallbackKey?: string,
): Promise<unknown> {
  const earlier = await earlierAnswer(scope, command, input, fallbackKey)
  if (earlier) return earlier.answer

  const answer = await command.run(input, scope)
  const key = keyOf(input) ?? fallbackKey
  if (key !== undefined) await remember(scope, key, command, input, answer)
  return answer
}

export async function remember(
  scope: WriteScope,
  key: string,
  command: Command,
  input: unknown,
  answer: unknown,
): Promise<void> {
  const { tx, actor, now, services } = scope
  await forget(scope, key)
  await onceKeys.delete(
    tx,
    await onceKeys.find(tx, { index: 'age', lte: [now - KEPT_MS], limit: SWEEP }),
  )
  await onceKeys.insert(tx, [
    {
      actor_id: actor.id,
      key,
      call: services.digest.of(callOf(command, input)),
      answer: hideSecrets(command, answer) ?? null,
      created_at: now,
    },
  ])
}

export async function forget({ tx, actor }: WriteScope, key: string): Promise<void> {
  await onceKeys.delete(tx, await onceKeys.find(tx, { index: 'key', equal: [actor.id, key] }))
}

function keyOf(input: unknown): string | undefined {
  return isRecord(input) && typeof input.once === 'string' ? input.once : undefined
}

/** Without its secrets, since the digest of a short one would give it away. */
function callOf(command: Command, input: unknown): string {
  return command.name + canonicalJson(hideSecrets(command, input))
}
