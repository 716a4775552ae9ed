import { PleachError } from '../../ports/index.js'
import { defineCommand, field, quoted, type Scope, step } from '../core/index.js'
import type { Untied } from './answer.js'
import { tieFields } from './input.js'
import {
  findTie,
  requireWholeTie,
  requireWritable,
  type SeenTie,
  type TieName,
  topOf,
} from './ties/find.js'
import { deleteTies } from './ties/stored.js'

export const untieCommand = defineCommand({
  name: 'sync_untie',
  description:
    "End the tie of a file to its subtree. Both stay as they are. An agent's call waits for a person's approval.",
  group: 'tree',
  reach: 'unlisted',
  destructive: true,
  grows: [{ with: 'target', why: 'It forgets what the last sync saw of each item.' }],
  input: () => ({
    ...tieFields(),
    id: field.id('Its subtree, if several files of this name are tied').optional(),
  }),
  kind: 'write',
  async preview(input, scope) {
    const { tie, tops } = await requireTie(scope, input)
    return {
      summary: `The end of the tie of ${quoted(tie.file)}. The file and its subtree stay as they are.`,
      lines: [],
      creative_ids: tops.map(({ id }) => id),
      facts: [`tie ${tie.id}`],
    }
  },
  async run(input, scope): Promise<Untied> {
    const seen = await requireTie(scope, input)
    await deleteTies(scope, [seen.tie.id])
    return { success: true, file: input.file, id: (await topOf(scope, seen))?.id ?? null }
  },
  render: ({ file }) => `${file}: untied. The file and its tasks stay as they are.`,
})

async function requireTie(scope: Scope, name: TieName & { id?: number }): Promise<SeenTie> {
  const seen = await findTie(scope, name, name.id)
  if (!seen) {
    throw new PleachError(
      'not_found',
      `${quoted(name.file)} is not tied to anything that you may read.`,
      { next: [step('List the tied files', 'sync_list')] },
    )
  }
  await requireWholeTie(scope, requireWritable(seen))
  return seen
}
