import type { Reader, Writer } from '../../ports/index.js'
import { INBOX_PATH } from '../access/place.js'
import { actors, OWNER_ID, type StoredActor } from '../actors/actors.js'
import { foldText } from '../text/fold.js'
import { addMainTopics, newTopic, reserveCreativeIds, SYSTEM, topics } from '../topics/topics.js'
import { BLANK, creatives, described, descriptions } from '../tree/creatives.js'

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
