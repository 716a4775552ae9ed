import { resolveActor } from '../access/resolve-actor.js'
import { loadAccess } from '../access/shares.js'
import { step } from '../commands/command.js'
import { PleachError } from '../commands/refusal.js'
import type { Actor, Scope, WriteScope } from '../commands/scope.js'
import { present, unique } from '../storage/collections.js'
import type { Creative } from '../tree/creatives.js'
import type { Upload } from './image-field.js'
import { storeImages, withMarkers } from './images.js'
import { addMessages } from './message-writes.js'
import { NOTICE, PUBLIC } from './messages.js'
import { requireTopic, type SeenTopic, SYSTEM, topics } from './topics.js'

export interface Post {
  readonly topic_id: number
  readonly content: string
  /** The recipients of a private message. */
  readonly to?: readonly string[]
  readonly uploads?: readonly Upload[]
}

export interface Posted {
  readonly success: true
  readonly id: number
  readonly topic_id: number
  /** The agents that were given work by it. */
  readonly dispatched: readonly { readonly task_id: number; readonly agent: string }[]
}

/** The one way in which a caller's message gets into a topic. */
export async function post(
  scope: WriteScope,
  { topic_id, content, to, uploads = [] }: Post,
): Promise<Posted> {
  const { topic, creative } = await requireOpenTopic(scope, topic_id)
  const audiences = to ? await requireParties(scope, creative, to) : [PUBLIC]
  const images = await storeImages(scope, uploads)
  const draft = {
    topic_id: topic.id,
    author_id: scope.actor.id,
    content: withMarkers(content, images),
    images,
    created_at: scope.now,
    audiences,
  }
  const [message] = await addMessages(scope.tx, [draft])
  return {
    success: true,
    id: present(message, 'posted message').id,
    topic_id: topic.id,
    dispatched: [],
  }
}

/** A topic in which the caller may write. */
export async function requireOpenTopic(scope: Scope, id: number): Promise<SeenTopic> {
  const seen = await requireTopic(scope, id, 'feedback')
  const { topic, creative } = seen
  refuseArchivedCreative(creative)
  if (topic.archived) {
    throw new PleachError('conflict', `Topic ${topic.id} is archived and takes no new messages.`, {
      next: [step('Open it again', 'topic_update', { topic_id: topic.id, archived: false })],
    })
  }
  if (topic.role === 'system') {
    throw new PleachError(
      'conflict',
      `Topic ${topic.id} is an inbox's System topic, which holds only notices. Post in topic ${creative.id}.`,
    )
  }
  return seen
}

export function refuseArchivedCreative({ id, archived }: Creative): void {
  if (!archived) return
  throw new PleachError('conflict', `Creative ${id} is archived and takes no new messages.`, {
    next: [step('Bring it back', 'creative_update_service', { id, archived: false })],
  })
}

/** Leaves a notice in the System topic of each actor's inbox. */
export async function notify(
  { tx, now }: WriteScope,
  readers: readonly Actor[],
  content: string,
): Promise<void> {
  const inboxIds = readers.map((reader) => reader.inbox_id)
  const found = await topics.find(tx, { index: 'name', equal: [inboxIds, SYSTEM] })
  await addMessages(
    tx,
    found.map(({ id }) => ({
      topic_id: id,
      author_id: 0,
      content,
      created_at: now,
      audiences: [NOTICE],
    })),
  )
}

async function requireParties(
  scope: Scope,
  creative: Creative,
  to: readonly string[],
): Promise<number[]> {
  if (to.length === 0) {
    throw new PleachError(
      'invalid',
      'to names nobody. Name a recipient, or leave it out to post in public.',
    )
  }

  const access = await loadAccess(scope.tx, [creative])
  const ids = [scope.actor.id]
  for (const reference of to) {
    const recipient = await resolveActor(scope, reference, creative)
    if (!access.allows(recipient, creative, 'read')) {
      throw new PleachError(
        'conflict',
        `${recipient.name} may not read Creative ${creative.id}, so would never see this. Share it with them first.`,
      )
    }
    ids.push(recipient.id)
  }
  return unique(ids)
}
