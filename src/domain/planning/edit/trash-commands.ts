import { PleachError } from '../../../ports/index.js'
import { isTrashed } from '../../access/index.js'
import { defineCommand, field, isoTime, RANGES, step } from '../../core/index.js'
import {
  creatives,
  isLink,
  requireSeen,
  seeTrashed,
  type Trashed,
  trashings,
  untrash,
} from '../../tree/index.js'
import { changed, changedLine } from './changed.js'

const PAGE = RANGES.pageRows.usual

export const undeleteCommand = defineCommand({
  name: 'creative_undelete',
  description:
    'Bring a Creative back from the trash, with its topics. Its former children go under it again, unless they were moved since.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({ id: field.id('The deleted Creative') }),
  kind: 'write',
  async run({ id }, scope) {
    const [trashed] = await seeTrashed(
      scope,
      (await creatives.get(scope.tx, [id])).filter(isTrashed),
    )
    if (!trashed) {
      await requireSeen(scope, id)
      throw new PleachError('conflict', `Creative ${id} is not in the trash.`, {
        next: [step('List the trash', 'creative_trash')],
      })
    }

    await untrash(scope, trashed)
    const { node, content } = await requireSeen(scope, id)
    return changed(scope, node, content)
  },
  render: (answer) => `Brought back ${changedLine(answer)}`,
})

export const trashCommand = defineCommand({
  name: 'creative_trash',
  description:
    'List the deleted Creatives that creative_undelete can bring back, highest id first.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({ before_id: field.id(`Go on below this id; a list holds ${PAGE}`).optional() }),
  kind: 'read',
  async run({ before_id = Number.MAX_SAFE_INTEGER }, scope) {
    const found: Trashed[] = []
    for (let below: number | undefined = before_id; below !== undefined && found.length <= PAGE;) {
      const query = { index: 'id', lt: [below], descending: true, limit: PAGE + 1 } as const
      const ids: number[] = (await trashings.find(scope.tx, query)).map((row) => row.id)
      found.push(...(await seeTrashed(scope, (await creatives.get(scope.tx, ids)).reverse())))
      below = ids[PAGE]
    }

    const listed = found.slice(0, PAGE).map(({ creative }) => ({
      id: creative.id,
      title: isLink(creative) ? '(a link)' : creative.title,
      deleted_at: isoTime(creative.updated_at),
    }))
    const more = step('There are more', 'creative_trash', { before_id: listed.at(-1)?.id })
    return { creatives: listed, ...(found.length > PAGE && { next: [more] }) }
  },
  render: (answer) =>
    answer.creatives
      .map(({ id, title, deleted_at }) => `[${id}] ${title} (deleted ${deleted_at})`)
      .join('\n') || 'The trash is empty.',
})
