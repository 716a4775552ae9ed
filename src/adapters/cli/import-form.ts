import { step } from '../../domain/commands/command.js'
import { LIMITS, RANGES } from '../../domain/commands/limits.js'
import { countsText } from '../../domain/import/report.js'
import { textOf } from './form.js'
import { readText } from './input.js'
import type { Form } from './session.js'
import { treeLines } from './tree-view.js'

const IMPORT = 'creative_import_service'

export const importForm: Form = {
  words: 'import',
  positionals: { file: 'FILE' },
  summary: 'Turn a Markdown plan into a tree',
  examples: ['import plan.md', 'import sprint.md --parent 3', 'import - < plan.md'],
  command: IMPORT,
  omit: ['markdown'],
  async run({ file, ...flags }, session) {
    const markdown = await readText(textOf(file) ?? '', LIMITS.importBytes)
    const args = { parent_id: 0, ...flags, markdown }
    if (session.isJson) return session.answer(IMPORT, args)

    const { out, workspace } = session
    const report = await workspace.call(IMPORT, { max_chars: RANGES.maxChars.usual, ...args })
    out.raw(treeLines(report.tree, out, false).join('\n'))
    if (report.truncated) out.text('…')
    out.text(`\nImported ${countsText(report)}.`)
    session.printSteps(out, [
      step('See the tree', 'creative_retrieval_service', { id: report.parent_id ?? undefined }),
    ])
  },
}
