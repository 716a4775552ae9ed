import { step } from '../../../../domain/core/index.js'
import { titleOf } from '../../../../domain/tree/index.js'
import { type Args, hasOnly, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { progressBar } from '../views/tree-view.js'

export const doneSubcommand: Subcommand = {
  words: 'done',
  positionals: { ids: 'ID…' },
  summary: 'Complete tasks',
  examples: ['done 7 8'],
  command: 'creative_complete',
  spell: (tool, args) =>
    tool === 'creative_update_service' && hasOnly(args, 'id', 'progress') ? [args.id] : undefined,
  run: complete,
}

async function complete({ ids }: Args, terminal: Terminal): Promise<void> {
  const list = textOf(ids) ?? ''
  if (terminal.isJson) {
    const isOne = !list.includes(',')
    return isOne
      ? terminal.answer('creative_update_service', { id: list, progress: 1 })
      : terminal.answer('creative_complete', { ids: list })
  }

  const { out, workspace } = terminal
  const { results } = await workspace.call('creative_complete', { ids: list })
  for (const result of results) {
    const mark = result.progress === 1 ? out.paint.green('✓') : 'Submitted'
    out.raw(`${mark} ${out.paint.dim(`[${result.id}]`)} ${out.paint.bold(result.title)}`)
    terminal.printAdvice(result)
  }
  await printAncestors(results.at(-1)?.parent_id, terminal)

  const doubtful = results.filter(({ warnings, progress }) => warnings && progress === 1)
  terminal.printSteps(
    out,
    doubtful.map(({ id }) => step('Take it back', 'creative_undo_complete', { id })),
  )
}

/** With their progress, from the parent up. */
async function printAncestors(id: number | null | undefined, terminal: Terminal): Promise<void> {
  if (!id) return

  const { out, workspace } = terminal
  const args = { id, level: 1, format: 'json' } as const
  const [parent] = (await workspace.call('creative_retrieval_service', args)).creatives
  if (!parent) return

  const place = out.paint.dim(`in [${id}] ${titleOf(parent.description)}`)
  out.raw(`  ${place} ${progressBar(parent.progress, out)}`)
  await printAncestors(parent.parent_id, terminal)
}
