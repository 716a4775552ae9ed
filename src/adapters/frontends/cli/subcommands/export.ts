import { RANGES } from '../../../../domain/core/index.js'
import { textOf } from '../subcommand.js'
import type { Subcommand } from '../terminal.js'

const EXPORT = 'creative_export'

export const exportSubcommand: Subcommand = {
  words: 'export',
  positionals: { id: '[ID]' },
  summary: 'Write the tree as Markdown that import reads back',
  examples: ['export > plan.md', 'export 3'],
  command: EXPORT,
  async run(args, terminal) {
    if (terminal.isJson) return terminal.answer(EXPORT, args)

    const { out, workspace } = terminal
    let cursor = textOf(args.cursor)
    do {
      const page = await workspace.call(EXPORT, {
        max_chars: RANGES.maxChars.most,
        ...args,
        cursor,
      })
      out.exact(page.markdown)
      cursor = page.next_cursor
    } while (cursor !== undefined)
  },
}
