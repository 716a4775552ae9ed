import { PleachError } from '../../ports/index.js'
import { type Access, loadAccessOf, resolveActor } from '../access/index.js'
import { type Actor, present, type Scope, step, unique, type WriteScope } from '../core/index.js'
import { type Creative, loadArchivers, seeIds } from '../tree/index.js'
import type { Upload } from './image-field.js'
import { withMarkers } from './image-markers.js'
import { storeImages } from './images.js'
import { addMessages } from './message-writes.js'
import { type Addressed, address, audiencesOf, messages, NOTICE, PUBLIC } from './messages.js'
import { canAnswer } from './pins.js'
import { requireTopic, type SeenTopic, SYSTEM, topics } from './topics.js'
import { takeUploads } from './uploads.js'

export interface Post {
  readonly content: string
  /** The recipients of a private message. */
  readonly to?: readonly string[]
  /** A message whose readers this one is for. */
  readonly reply_to?: number
  readonly uploads?: readonly Upload[]
  /** Of images that were sent ahead. */
  readonly uploadIds?: readonly number[]
}

/** Adds the caller's message to a topic that `requireOpenTopic` gave. It wakes nobody. */
export async function addPost(scope: WriteScope, seen: SeenTopic, post: Post): Promise<Addressed> {
  const { topic } = seen
  const { content, uploads = [], uploadIds = [] } = post
  const audiences = await requireAudiences(scope, seen, post)
  const images = [
    ...(await storeImages(scope, uploads)),
    ...(await takeUploads(scope, topic.id, uploadIds)),
  ]
  const draft = {
    topic_id: topic.id,
    author_id: scope.actor.id,
    content: withMarkers(content, images),
    images,
    created_at: scope.now,
    audiences,
  }
  const [message] = await addMessages(scope.tx, [draft], { isReply: !scope.hops })
  return { message: present(message, 'posted message'), audiences }
}

/** A topic in which the caller may write. */
export async function requireOpenTopic(scope: Scope, id: number): Promise<SeenTopic> {
  const seen = await requireTopic(scope, id, 'feedback')
  const { topic, creative } = seen
  await refuseArchivedCreative(scope, creative)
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

/** Archiving a Creative closes the topics of all that is under it too. */
export async function refuseArchivedCreative(scope: Scope, creative: Creative): Promise<void> {
  const id = (await loadArchivers(scope.tx, [creative]))(creative)?.id
  if (id === undefined) return

  const isNamed = id === creative.id || (await seeIds(scope, [id])).has(id)
  const above = isNamed ? `the archived Creative ${id}` : 'an archived Creative'
  const why = id === creative.id ? 'is archived' : `is under ${above},`
  const unarchive = step('Bring it back', 'creative_update_service', { id, archived: false })
  throw new PleachError('conflict', `Creative ${creative.id} ${why} and takes no new messages.`, {
    next: isNamed ? [unarchive] : [],
  })
}

/** A notice about a private message goes only to its parties. */
export async function leaveNotice(
  { tx, now }: WriteScope,
  about: { topic_id: number; audiences?: readonly number[] },
  content: string,
): Promise<void> {
  const { topic_id, audiences = [PUBLIC] } = about
  const draft = { topic_id, author_id: 0, content: content.trimEnd(), created_at: now }
  await addMessages(tx, [
    { ...draft, audiences: audiences.includes(PUBLIC) ? [NOTICE] : audiences },
  ])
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

/** Whether the actor would see a private message to them in the topic. */
export function mayReceive(access: Access, actor: Actor, seen: SeenTopic): boolean {
  return access.allows(actor, seen.creative, 'read') || canAnswer(access, actor, seen)
}

async function requireAudiences(
  scope: Scope,
  seen: SeenTopic,
  { to, reply_to }: Post,
): Promise<readonly number[]> {
  if (reply_to === undefined) return to ? requireParties(scope, seen, to) : [PUBLIC]
  if (to) throw new PleachError('invalid', 'Give either "to" or "reply_to", and not both.')

  const { tx, actor } = scope
  const [original] = await address(tx, await messages.get(tx, [reply_to]))
  const isShown = original?.audiences.some((one) => audiencesOf(actor, false).includes(one))
  if (isShown && original?.message.topic_id === seen.topic.id) return original.audiences
  throw new PleachError(
    'not_found',
    `Topic ${seen.topic.id} has no message ${reply_to} that you can reply to. It may have been deleted or moved. Choose the recipients yourself.`,
  )
}

async function requireParties(
  scope: Scope,
  seen: SeenTopic,
  to: readonly string[],
): Promise<number[]> {
  if (to.length === 0) {
    throw new PleachError(
      'invalid',
      'The argument "to" names nobody. Name a recipient, or leave it out to post in public.',
    )
  }

  const { creative } = seen
  const ids = [scope.actor.id]
  for (const reference of to) {
    const recipient = await resolveActor(scope, reference, creative)
    const access = await loadAccessOf(scope.tx, [creative], [recipient])
    if (!mayReceive(access, recipient, seen)) {
      throw new PleachError(
        'conflict',
        `${recipient.name} may not read Creative ${creative.id}, so would never see this. Share it with them first.`,
      )
    }
    ids.push(recipient.id)
  }
  return unique(ids)
}
