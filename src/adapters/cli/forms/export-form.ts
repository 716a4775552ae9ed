import { RANGES } from '../../../domain/commands/limits.js'
import { textOf } from '../form.js'
import type { Form } from '../session.js'

const EXPORT = 'creative_export'

export const exportForm: Form = {
  words: 'export',
  positionals: { id: '[ID]' },
  summary: 'Write the tree as Markdown that import reads back',
  examples: ['export > plan.md', 'export 3'],
  command: EXPORT,
  async run(args, session) {
    if (session.isJson) return session.answer(EXPORT, args)

    const { out, workspace } = session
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
