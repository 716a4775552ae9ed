import type { Reader, Writer } from '../../ports/index.js'
import { actors, insertActor, type NewActor, OWNER_ID, type StoredActor } from '../access/index.js'
import type { FirstUse } from '../core/index.js'
import {
  addMainTopics,
  addTopic,
  newTopic,
  reserveCreativeIds,
  SYSTEM,
  topics,
} from '../topics/index.js'
import { addInbox, creatives, descriptions } from '../tree/index.js'

/** Adds an actor, with its inbox. */
export async function enrol(tx: Writer, actor: NewActor): Promise<StoredActor> {
  const { created_at } = actor
  const [inbox_id = 0] = await reserveCreativeIds(tx, 1)
  const stored = await insertActor(tx, actor, inbox_id)

  await addInbox(tx, stored)
  await addMainTopics(tx, [inbox_id], created_at)
  await addTopic(tx, { ...newTopic(inbox_id, SYSTEM, created_at), role: 'system' })
  return stored
}

/** A new store holds its owner, with an inbox. */
export const firstOwner: FirstUse = {
  rows: {
    [actors.schema.name]: 1,
    [creatives.schema.name]: 1,
    [descriptions.schema.name]: 1,
    [topics.schema.name]: 2,
  },
  isDone: hasOwner,
  run: enrolOwner,
}

async function hasOwner(tx: Reader): Promise<boolean> {
  return (await actors.getOne(tx, OWNER_ID)) !== undefined
}

async function enrolOwner(tx: Writer, now: number): Promise<void> {
  await enrol(tx, {
    id: OWNER_ID,
    name: 'owner',
    email: '',
    external_id: '',
    display_name: '',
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
