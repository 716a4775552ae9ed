import type { Reader } from '../../ports/index.js'
import { chainOf } from '../access/index.js'
import {
  type AlsoErased,
  BY_PLEACH,
  byId,
  type ErasedPerson,
  type Erasure,
  type Findings,
  holdsRecord,
  isAmong,
  reviseRows,
  toJson,
  unique,
  type WriteScope,
} from '../core/index.js'
import { creatives, descriptions } from '../tree/index.js'
import { withoutWords } from './forget.js'
import { deleteTies } from './ties/stored.js'
import { tieItems, ties, tieTops } from './ties/tables.js'

/** Among the facts of a preview, by which a purge finds it. */
export function syncFact(file: string): string {
  return `sync of ${file}`
}

/** A sync is given the whole file, so a call holds a text even where its answer does not name it. */
export async function recogniseSyncs(tx: Reader, erasure: Erasure): Promise<void> {
  const ids = [...erasure.quotedIds()]
  const items = await tieItems.find(tx, { index: 'creative', equal: [ids] })
  const files = (await ties.get(tx, unique(items.map((item) => item.tie_id)))).map(
    ({ file }) => file,
  )
  const above = new Set((await creatives.get(tx, ids)).flatMap(chainOf))

  const isAnswer = (record: Record<string, unknown>) =>
    'tree_changes' in record &&
    (files.some((file) => file === record.file) || isAmong(above, record.id))
  const isPreview = ({ facts, creative_ids }: Record<string, unknown>) => {
    const fact: unknown = Array.isArray(facts) ? facts[0] : undefined
    if (typeof fact !== 'string' || !fact.startsWith(syncFact(''))) return false
    return (
      files.some((file) => fact === syncFact(file)) ||
      (Array.isArray(creative_ids) && creative_ids.some((id) => isAmong(above, id)))
    )
  }
  erasure.recognisers.set('sync', ({ answer }) =>
    holdsRecord(answer, (record) => isAnswer(record) || isPreview(record)),
  )
}

/** It runs after the tree's, so it finds the Creatives as the purge leaves them. */
export async function purgeTies(scope: WriteScope, erasure: Erasure): Promise<AlsoErased> {
  const { tx } = scope
  const condemned = { index: 'creative', equal: [[...erasure.creativeIds]] } as const
  const tops = await tieTops.find(tx, condemned)
  await tieTops.delete(tx, tops)

  const ended: number[] = []
  for (const id of unique(tops.map((top) => top.tie_id)))
    if (!(await tieTops.first(tx, { index: 'tie', equal: [id] }))) ended.push(id)
  await deleteTies(scope, ended)

  const items = await tieItems.find(tx, condemned)
  await tieItems.update(
    tx,
    items.map(({ id, memory }) => ({ id, memory: withoutWords(memory, () => true, undefined) })),
  )
  if (erasure.person) await erasePerson(scope, erasure.person, erasure.rewrittenIds)
  return { tied_files: ended.length }
}

async function erasePerson(
  { tx }: WriteScope,
  person: ErasedPerson,
  rewrittenIds: ReadonlySet<number>,
): Promise<void> {
  await reviseRows(tx, ties, ({ file }) => ({ file: person.scrub(file, BY_PLEACH) }))

  for await (const chunk of tieItems.scan(tx)) {
    const ids = unique(chunk.map((item) => item.creative_id))
    const texts = byId(await descriptions.get(tx, ids))
    const changes = chunk.flatMap(({ id, creative_id, memory }) => {
      const mustGo = (words: string) => rewrittenIds.has(creative_id) || person.isNamedIn(words)
      const cleaned = withoutWords(memory, mustGo, texts.get(creative_id)?.text)
      return toJson(cleaned) === toJson(memory) ? [] : { id, memory: cleaned }
    })
    await tieItems.update(tx, changes)
  }
}

export async function checkTies(findings: Findings): Promise<void> {
  const { tx } = findings
  const all = byId(await ties.find(tx, { index: 'id' }))
  const held = new Set<number>()

  for await (const chunk of tieTops.scan(tx)) {
    const rows = byId(await creatives.get(tx, unique(chunk.map((top) => top.creative_id))))
    for (const { id, tie_id, creative_id } of chunk) {
      if (all.has(tie_id) && rows.has(creative_id)) held.add(tie_id)
      else await findings.stray(tieTops.schema, id, 'its tie or its Creative is missing')
    }
  }
  for (const id of all.keys())
    if (!held.has(id)) await findings.stray(ties.schema, id, 'its subtree is missing')
  for await (const chunk of tieItems.scan(tx)) {
    for (const { id, tie_id } of chunk)
      if (!held.has(tie_id)) await findings.stray(tieItems.schema, id, 'its tie is missing')
  }
}
