import { approvalText, changeText } from '../../../../domain/approvals/index.js'
import { toJson } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import { type Args, idOf } from '../subcommand.js'
import type { Terminal } from '../terminal.js'
import { printDiff } from './diff.js'

/** Its preview, and then every page of its effect. */
export async function showApproval(args: Args, terminal: Terminal): Promise<void> {
  if (terminal.isJson) return terminal.answer('approval_show', args)

  const { out, workspace } = terminal
  const id = idOf(args.id)
  const approval = await workspace.call('approval_show', { ...args, id })
  out.text(revealInvisible(approvalText(approval, approval.preview)))

  const first = await workspace.call('approval_effect', { id })
  if (first.changes.length > 0) out.raw(`\n${out.paint.bold('The whole effect')}`)
  else
    out.text(
      `\nThe exact call of ${approval.tool}:\n${revealInvisible(toJson(approval.arguments, 2))}`,
    )

  for (let page = first; ;) {
    for (const { text, ...change } of page.changes) {
      out.text(revealInvisible(changeText(change)))
      if (text) printDiff(out, text.before, text.after, '  ')
    }
    const [more] = page.next ?? []
    if (!more) break
    page = await workspace.call('approval_effect', { ...more.arguments, id })
  }

  const done = ['approval_effect', ...(first.outdated ? ['approval_approve'] : [])]
  const next = approval.next?.filter(({ tool = '' }) => !done.includes(tool))
  terminal.printAdvice({ warnings: first.warnings, next })
}
