import type { CreativeJson } from '../../domain/retrieval/json-view.js'
import { titleOf } from '../../domain/tree/creatives.js'
import { type Args, hasOnly, textOf } from './form.js'
import type { Form, Session } from './session.js'
import { progressBar } from './tree-view.js'

export const doneForm: Form = {
  words: 'done',
  positionals: { ids: 'ID…' },
  summary: 'Complete tasks',
  examples: ['done 7 8'],
  command: 'creative_complete',
  spell: (tool, args) =>
    tool === 'creative_update_service' && hasOnly(args, 'id', 'progress') ? [args.id] : undefined,
  run: complete,
}

async function complete({ ids }: Args, session: Session): Promise<void> {
  const list = textOf(ids) ?? ''
  if (session.isJson) {
    const isOne = !list.includes(',')
    return isOne
      ? session.answer('creative_update_service', { id: list, progress: 1 })
      : session.answer('creative_complete', { ids: list })
  }

  const { out, workspace } = session
  const { results } = await workspace.call('creative_complete', { ids: list })
  for (const result of results) {
    out.raw(
      `${out.paint.green('✓')} ${out.paint.dim(`[${result.id}]`)} ${out.paint.bold(result.title)}`,
    )
    session.printAdvice(result)
  }
  for (let id = results.at(-1)?.parent_id; id;) {
    const [parent]: readonly CreativeJson[] = (
      await workspace.call('creative_retrieval_service', { id, level: 1, format: 'json' })
    ).creatives
    if (parent)
      out.raw(
        `  ${out.paint.dim(`in [${id}] ${titleOf(parent.description)}`)} ${progressBar(parent.progress, out)}`,
      )
    id = parent?.parent_id
  }
}
