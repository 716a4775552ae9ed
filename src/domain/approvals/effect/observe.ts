import type { Reader } from '../../../ports/index.js'
import { isTrashed } from '../../access/index.js'
import { byId, toJson, unique, type WriteScope } from '../../core/index.js'
import { loadContents, messages, PUBLIC, topics } from '../../topics/index.js'
import { type Creative, creatives, descriptions } from '../../tree/index.js'
import type { Change } from './changes.js'
import { changedFields, changedState, type Names, ownFields } from './fields.js'
import { existingAt, loadNames, type Written } from './names.js'
import { placesOf } from './places.js'
import { Recorder } from './recorder.js'

/**
 * Runs a call, and tells what it did to the tree and what it posted. That is read from the rows
 * that it wrote and not from its arguments, so no command and no argument can be left out.
 */
export async function observe<Answer>(
  scope: WriteScope,
  run: (scope: WriteScope) => Promise<Answer>,
): Promise<{ answer: Answer; changes: Change[] }> {
  const { tx } = scope
  const recorder = new Recorder(tx, [creatives.schema, descriptions.schema, messages.schema])
  const watched = { ...scope, tx: recorder.tx }
  const answer = await run(scope.derive?.(watched) ?? watched)

  const written = {
    before: byId(creatives.decode(recorder.formerRows(creatives.schema))),
    after: byId(await creatives.get(tx, recorder.idsIn(creatives.schema))),
  }
  const posts = await postsOf(tx, recorder)
  const names = await loadNames(
    tx,
    written,
    posts.map(({ creative_id }) => creative_id),
  )
  const changes: Change[] = [
    ...(await treeChanges(tx, recorder, written, names)),
    ...posts.map(({ creative_id, topic, content }): Change => ({
      action: 'post',
      subject: names.creative(creative_id),
      within: existingAt(creative_id, written),
      fields: [{ name: 'topic', after: toJson(topic) }],
      text: { before: '', after: content },
    })),
  ]
  const follows = changes.filter(({ action }) => action === 'follow')
  return { answer, changes: [...changes.filter(({ action }) => action !== 'follow'), ...follows] }
}

/** Stands for all that the changes overwrite or remove. What only follows may shift freely. */
export function lossesOf({ services }: WriteScope, changes: readonly Change[]): string {
  const losses = changes
    .filter(({ action }) => action === 'update' || action === 'delete')
    .map(({ action, subject, fields, text }) => [
      action,
      subject.id,
      text?.before ?? (action === 'delete' && subject.title),
      fields
        .filter(({ name, before }) => name !== 'state' && before !== undefined)
        .map(({ name, before }) => [
          name,
          typeof before === 'object' ? before.map(({ id }) => id) : before,
        ]),
    ])
  return services.digest.of(toJson(losses))
}

async function treeChanges(
  tx: Reader,
  recorder: Recorder,
  written: Written,
  names: Names,
): Promise<Change[]> {
  const rows = [...written.after.values()]
  const isRemoved = (row: Creative) => {
    const before = written.before.get(row.id)
    return before !== undefined && isTrashed(row) && !isTrashed(before)
  }
  const oldTexts = byId(descriptions.decode(recorder.formerRows(descriptions.schema)))
  const textIds = [
    ...recorder.idsIn(descriptions.schema),
    ...rows.filter(isRemoved).map(({ id }) => id),
  ]
  const texts = byId(await descriptions.get(tx, unique(textIds)))
  const places = await placesOf(tx, written, names)

  return rows.flatMap((row): Change[] => {
    const before = written.before.get(row.id)
    const about = { subject: names.creative(row.id), within: existingAt(row.id, written) }
    const text = texts.get(row.id)?.text ?? ''
    const oldText = oldTexts.get(row.id)?.text ?? text
    const place = places.get(row.id) ?? []

    if (before && isRemoved(row)) {
      const lost = oldText !== before.title && { text: { before: oldText, after: '' } }
      return [{ action: 'delete', ...about, fields: ownFields(before, 'before', names), ...lost }]
    }
    if (isTrashed(row)) return []
    if (!before || isTrashed(before)) {
      const fields = [...ownFields(row, 'after', names), ...place]
      const body = text !== '' && text !== row.title && { text: { before: '', after: text } }
      return [{ action: 'create', ...about, fields, ...body }]
    }

    const edits = [...changedFields(before, row, names), ...place]
    const fields = [...edits, ...changedState(before, row)]
    if (oldText !== text)
      return [{ action: 'update', ...about, fields, text: { before: oldText, after: text } }]
    if (fields.length === 0) return []

    const isEdited = edits.length > 0 && row.version !== before.version
    return [{ action: isEdited ? 'update' : 'follow', ...about, fields }]
  })
}

interface Post {
  readonly creative_id: number
  readonly topic: string
  readonly content: string
}

/** Notices are left out, since they only report the changes. */
async function postsOf(tx: Reader, recorder: Recorder): Promise<Post[]> {
  const former = byId(messages.decode(recorder.formerRows(messages.schema)))
  const written = await messages.get(tx, recorder.idsIn(messages.schema))
  const posted = written.filter(({ id, kind }) => kind === PUBLIC && !former.has(id))
  const contentOf = await loadContents(tx, posted)
  const places = byId(await topics.get(tx, unique(posted.map(({ topic_id }) => topic_id))))

  return posted.flatMap((message) => {
    const topic = places.get(message.topic_id)
    if (!topic) return []
    return { creative_id: topic.creative_id, topic: topic.name, content: contentOf(message) }
  })
}
