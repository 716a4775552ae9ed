import {
  damagedCursor,
  defineCommand,
  field,
  isoTime,
  type Scope,
  seal,
  unseal,
} from '../core/index.js'
import type { ListedTie, TieList } from './answer.js'
import { tieFields } from './input.js'
import { tieListText } from './text.js'
import { isOfRepository, type SeenTie, seeTies, topOf } from './ties/find.js'
import { ties } from './ties/tables.js'

export const listCommand = defineCommand({
  name: 'sync_list',
  description: 'List the files that creative_sync keeps in step with subtrees that you may read.',
  group: 'tree',
  reach: 'unlisted',
  grows: [
    {
      with: 'workspace',
      forGuests: true,
      narrowedBy: ['file'],
      why: 'It passes over the ties that the caller may not read.',
    },
  ],
  input: () => ({
    file: tieFields().file.optional(),
    repository: tieFields().repository,
    limit: field.pageRows('Ties in a page'),
    cursor: field.cursor(),
  }),
  kind: 'read',
  async run({ file, repository, limit, cursor }, scope): Promise<TieList> {
    const range =
      file === undefined ? ({ index: 'id' } as const) : ({ index: 'file', equal: [file] } as const)
    const found: SeenTie[] = []
    for (let after = idIn(cursor); found.length <= limit;) {
      const rows = await ties.find(scope.tx, { ...range, gt: [after], limit: limit + 1 })
      found.push(
        ...(await seeTies(
          scope,
          rows.filter((tie) => isOfRepository(tie, repository)),
        )),
      )
      if (rows.length <= limit) break
      after = rows.at(-1)?.id ?? after
    }

    const listed: ListedTie[] = []
    for (const seen of found.slice(0, limit)) listed.push(await listedTie(scope, seen))
    const last = found.length > limit && found[limit - 1]
    return { ties: listed, ...(last && { next_cursor: seal(`tie.${last.tie.id}`) }) }
  },
  render: tieListText,
})

function idIn(cursor: string | undefined): number {
  if (cursor === undefined) return 0
  const [, id] = /^tie\.(\d{1,15})$/.exec(unseal(cursor) ?? '') ?? []
  if (id === undefined) throw damagedCursor()
  return Number(id)
}

async function listedTie(scope: Scope, seen: SeenTie): Promise<ListedTie> {
  const { file, repository, in_order, all_tasks, synced_at, revisions } = seen.tie
  const top = await topOf(scope, seen)
  return {
    id: top?.id ?? null,
    title: top?.title ?? '',
    file,
    repository,
    in_order,
    all_tasks,
    yours: seen.tie.created_by === scope.actor.id,
    synced_at: isoTime(synced_at),
    revisions,
  }
}
