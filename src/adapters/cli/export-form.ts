import * as z from 'zod'
import { RANGES } from '../../domain/commands/limits.js'
import type { Form } from './session.js'

const EXPORT: string = 'creative_export'
const exported = z.object({ markdown: z.string(), next_cursor: z.string().optional() })

export const exportForm: Form = {
  words: 'export',
  positionals: { id: '[ID]' },
  summary: 'Write the tree as Markdown that import reads back',
  examples: ['export > plan.md', 'export 3'],
  command: EXPORT,
  async run(args, session) {
    if (session.isJson) return session.answer(EXPORT, args)

    const { out, workspace } = session
    let { cursor } = args
    do {
      const answer = await workspace.call(EXPORT, {
        max_chars: RANGES.maxChars.most,
        ...args,
        cursor,
      })
      const page = exported.parse(answer)
      out.exact(page.markdown)
      cursor = page.next_cursor
    } while (cursor !== undefined)
  },
}
