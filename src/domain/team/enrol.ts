import type { Reader, Writer } from '../../ports/index.js'
import { INBOX_PATH } from '../access/place.js'
import { actors, findActor, OWNER_ID, type StoredActor } from '../actors/actors.js'
import { PleachError } from '../commands/refusal.js'
import { foldText } from '../text/fold.js'
import { quoted } from '../text/words.js'
import { addMainTopics, newTopic, reserveCreativeIds, SYSTEM, topics } from '../topics/topics.js'
import { BLANK, creatives, described, descriptions } from '../tree/creatives.js'

/** Words that stand for something else where an actor is named. */
const RESERVED_NAMES = ['none', 'everyone', 'me']

export type NewActor = Omit<
  StoredActor,
  'id' | 'name_key' | 'email_key' | 'has_rule' | 'inbox_id'
> & {
  id?: number
}

/** Adds an actor, with its inbox. */
export async function enrol(tx: Writer, actor: NewActor): Promise<StoredActor> {
  const { created_at } = actor
  const [inbox_id = 0] = await reserveCreativeIds(tx, 1)
  const stored = await actors.insertOne(tx, { ...actor, ...keysOf(actor), inbox_id })

  const text = 'Inbox'
  const place = { id: inbox_id, parent_id: 0, path: INBOX_PATH, position: 0, owner_id: stored.id }
  const made = { created_by: stored.id, created_at, updated_at: created_at }
  await creatives.insert(tx, [{ ...BLANK, ...described(text), ...place, ...made, note: true }])
  await descriptions.insert(tx, [{ id: inbox_id, text }])
  await addMainTopics(tx, [inbox_id], created_at)
  await topics.insert(tx, [{ ...newTopic(inbox_id, SYSTEM, created_at), role: 'system' }])
  return stored
}

export async function hasOwner(tx: Reader): Promise<boolean> {
  return (await actors.getOne(tx, OWNER_ID)) !== undefined
}

export async function enrolOwner(tx: Writer, now: number): Promise<void> {
  if (await hasOwner(tx)) return
  await enrol(tx, {
    id: OWNER_ID,
    name: 'owner',
    email: '',
    kind: 'person',
    operator: true,
    trusted: false,
    private: false,
    access: 'write',
    always: false,
    keywords: [],
    created_by: 0,
    created_at: now,
  })
}

export function keysOf({
  name,
  email,
  always,
  keywords,
}: NewActor): Pick<StoredActor, 'name_key' | 'email_key' | 'has_rule'> {
  return {
    name_key: foldText(name),
    email_key: foldText(email),
    has_rule: always || keywords.length > 0,
  }
}

/** A name or an email has to lead to one actor alone, and must not read as anything else. */
export async function checkIdentity(
  tx: Reader,
  { id, name, email }: { id?: number; name: string; email: string },
): Promise<void> {
  if (/^\d+$|^[@[]|,/.test(name)) {
    throw new PleachError(
      'invalid',
      `${quoted(name)} cannot be a name: it is a number, holds a comma, or starts with @ or [.`,
    )
  }
  if (RESERVED_NAMES.includes(foldText(name))) {
    throw new PleachError(
      'invalid',
      `${quoted(name)} has a meaning of its own where actors are named. Choose another name.`,
    )
  }
  if (email !== '' && !/^[^\s@,]+@[^\s@,]+$/.test(email)) {
    throw new PleachError(
      'invalid',
      `${quoted(email)} is not an email address, such as ana@example.com.`,
    )
  }

  for (const reference of [name, email]) {
    const holder = await findActor(tx, reference)
    if (holder && holder.id !== id) {
      throw new PleachError(
        'conflict',
        `An actor already goes by ${quoted(reference)}. Choose another, or change that one with actor_update.`,
      )
    }
  }
}
