import { RANGES, step } from '../../../../domain/core/index.js'
import {
  type ImportedNode,
  type ImportReport,
  planText,
  reportText,
} from '../../../../domain/planning/index.js'
import { taskMarks, USUAL_PRIORITY } from '../../../../domain/tree/index.js'
import { PleachError } from '../../../../ports/index.js'
import { readImportSource } from '../disk/import-source.js'
import { withProgressLine } from '../progress-line.js'
import { isOn, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { treeLines, type TreeNode } from '../views/tree-view.js'

const IMPORT = 'creative_import_service'

export const importSubcommand: Subcommand = {
  words: 'import',
  positionals: { file: 'FILE' },
  summary: 'Turn a Markdown plan or a tracker into a tree',
  examples: [
    'import plan.md',
    'import tasks.md --in-order',
    'import sprint.md --parent 3',
    'import - < plan.md',
    'import plan.md --dry-run',
    'import .beads',
    'import .taskmaster/tasks/tasks.json',
    'import backlog --parent 3',
  ],
  command: IMPORT,
  omit: ['markdown'],
  flags: {
    dry_run: { type: 'boolean', description: 'Only count what would come in, and warn of repeats' },
  },
  async run({ file, dry_run, ...flags }, terminal) {
    const source = await readImportSource(textOf(file) ?? '')
    const { workspace } = terminal
    const args = { parent_id: 0, max_chars: RANGES.maxChars.usual, ...flags }

    if (isOn(dry_run)) {
      const content = 'markdown' in source ? source : { files: source.files }
      const { parent_id = 0, all_tasks } = flags
      return terminal.answer('import_check', { ...content, parent_id, all_tasks })
    }

    if ('markdown' in source) {
      await (await import('../sync/unsynced.js')).refuseImportOfTied(textOf(file) ?? '', terminal)
      const report = await withProgressLine(process.stderr, (options) =>
        workspace.call(IMPORT, { ...args, ...source }, options),
      )
      return show(terminal, report, planText(report))
    }

    if (isOn(flags.in_order))
      throw new PleachError(
        'invalid',
        '--in-order is for Markdown plans: a tracker brings its own dependencies. Leave it out.',
      )
    // Every item of a tracker is a task, so that flag asks for nothing more.
    Reflect.deleteProperty(args, 'all_tasks')
    Reflect.deleteProperty(args, 'in_order')
    const report = await withProgressLine(process.stderr, (options) =>
      workspace.call('tracker_import', { ...args, files: source.files }, options),
    )
    const warnings = [...(report.warnings ?? []), ...source.warnings]
    show(terminal, { ...report, ...(warnings.length > 0 && { warnings }) }, reportText(report))
  },
}

function show(terminal: Terminal, report: ImportReport, summary: string): void {
  if (terminal.isJson) return terminal.print(report)

  const { out } = terminal
  if (report.tree.length > 0) out.raw(treeLines(report.tree.map(marked), out, false).join('\n'))
  if (report.truncated) out.text('…')
  out.text(report.tree.length > 0 ? `\n${summary}` : summary)
  const next = step('See the tree', 'creative_retrieval_service', {
    id: report.parent_id ?? undefined,
  })
  terminal.printAdvice({ warnings: report.warnings, next: [next] })
}

function marked(node: ImportedNode): TreeNode {
  const marks = node.progress < 1 ? taskMarks({ ...node, priority: USUAL_PRIORITY }) : []
  return { ...node, marks, children: node.children.map(marked) }
}
