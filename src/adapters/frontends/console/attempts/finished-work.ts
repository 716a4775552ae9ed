import { quoted } from '../../../../domain/core/index.js'
import { confirmFirst } from '../parts/dialog.js'

const FINISHED: readonly (string | undefined)[] = ['in_review', 'landing']

/** Ends an attempt at once, unless it has finished work: that cannot be taken back, so it asks first. */
export function endAttempt(
  { title, stage }: { readonly title: string; readonly stage: string | undefined },
  submit: string,
  work: () => Promise<void>,
): Promise<void> | void {
  if (!FINISHED.includes(stage)) return work()
  confirmFirst(
    'Drop the finished work?',
    `The agent has finished ${quoted(title)}. This ends the attempt, so that work stays on its branch and does not land. To accept it, review it instead.`,
    submit,
    work,
  )
}
