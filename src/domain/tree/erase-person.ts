import type { Reader } from '../../ports/index.js'
import { isInbox, isTrashed } from '../access/index.js'
import {
  type AlsoErased,
  byId,
  chunks,
  ERASED,
  type ErasedPerson,
  type Erasure,
  groupBy,
  type WriteScope,
} from '../core/index.js'
import { type Biography, withoutPerson } from './authorship.js'
import { INBOX_TITLE } from './contents.js'
import { creatives, described, descriptions, isLink, linksTo } from './creatives.js'
import { externalIds } from './external-ids.js'
import { events, pastDescriptions } from './history.js'
import { saveTree } from './save.js'
import { retag } from './tags.js'
import { WorkingSet } from './working-set.js'

/** Creatives whose whole past is in memory at once. */
const CHUNK = 100

/** Finds the Creatives that lose the person's writing, so that its copies go too. */
export async function condemnWritings(tx: Reader, erasure: Erasure): Promise<void> {
  const { person, rewrittenIds } = erasure
  if (!person?.writings || rewrittenIds.size > 0) return

  const removalOnly: ErasedPerson = { ...person, scrub: (text) => text, scrubJson: (json) => json }
  for await (const life of biographies(tx))
    if (!isSame(life, erased(life, removalOnly))) rewrittenIds.add(life.row.id)

  for (const ids of chunks([...rewrittenIds], CHUNK))
    for (const link of await linksTo(tx, ids)) rewrittenIds.add(link.id)
}

/** Each Creative keeps its id, its place and its state, since others' work hangs on those. */
export async function eraseFromTree(scope: WriteScope, person: ErasedPerson): Promise<AlsoErased> {
  const editedIds: number[] = []
  let rewritten_creatives = 0
  for await (const life of biographies(scope.tx)) {
    const after = erased(life, person)
    if (isSame(life, after)) continue

    await store(scope, life, after)
    rewritten_creatives += 1
    const isEdited = !isSame([life.row, life.description], [after.row, after.description])
    if (isEdited && !isTrashed(life.row)) editedIds.push(life.row.id)
  }

  // A new version, so that an edit that was based on the erased text is refused.
  const set = new WorkingSet(scope)
  for (const ids of chunks(editedIds, CHUNK))
    for (const row of await creatives.get(scope.tx, ids)) set.revise(row)
  await saveTree(set)
  return { rewritten_creatives }
}

/** pleach wrote an inbox's first text, in its owner's name. */
function erased(life: Biography, person: ErasedPerson): Biography {
  const after = withoutPerson(life, person)
  if (!isInbox(life.row)) return after

  const titled = (text: string) => (text === ERASED ? INBOX_TITLE : text)
  const pastTexts = new Map([...after.pastTexts].map(([id, text]) => [id, titled(text)]))
  const history = after.history.map((event) => ({
    ...event,
    replaced_length: pastTexts.get(event.id)?.length ?? 0,
  }))
  return { row: after.row, description: titled(after.description), history, pastTexts }
}

async function store({ tx }: WriteScope, before: Biography, after: Biography): Promise<void> {
  const { id, tags, hold, fields, external_id } = after.row
  await retag(tx, { ...before.row }, tags)
  await creatives.update(tx, [
    { id, tags, hold, fields, external_id, ...described(after.description) },
  ])
  if (external_id === '') await externalIds.delete(tx, [{ id }])

  await descriptions.update(tx, [{ id, text: after.description }])
  await events.update(tx, after.history)
  await pastDescriptions.update(
    tx,
    [...after.pastTexts].map(([eventId, text]) => ({ id: eventId, text })),
  )
}

async function* biographies(tx: Reader): AsyncGenerator<Biography> {
  for await (const scanned of creatives.scan(tx)) {
    const withContent = scanned.filter((row) => !isLink(row))
    for (const rows of chunks(withContent, CHUNK)) {
      const ids = rows.map(({ id }) => id)
      const texts = byId(await descriptions.get(tx, ids))
      const all = await events.find(tx, { index: 'creative', equal: [ids] })
      const histories = groupBy(all, (event) => event.creative_id)

      for (const row of rows) {
        const history = histories.get(row.id) ?? []
        const replacing = history.filter((event) => event.replaced_length > 0).map(({ id }) => id)
        const past = await pastDescriptions.get(tx, replacing)
        const pastTexts = new Map(past.map(({ id, text }) => [id, text]))
        yield { row, description: texts.get(row.id)?.text ?? row.title, history, pastTexts }
      }
    }
  }
}

function isSame(a: unknown, b: unknown): boolean {
  const flat = (_: string, value: unknown) => (value instanceof Map ? [...value] : value)
  return JSON.stringify(a, flat) === JSON.stringify(b, flat)
}
