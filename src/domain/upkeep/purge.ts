import { PleachError, type Reader } from '../../ports/index.js'
import { requireOperator } from '../access/index.js'
import {
  counted,
  defineCommand,
  type Erasure,
  field,
  type Module,
  newErasure,
} from '../core/index.js'

export const purgeCommand = (modules: readonly Module[]) =>
  defineCommand({
    name: 'purge',
    description:
      'Erase the trash, or one message, for good. For operators, who may also erase a message that they cannot read.',
    reach: 'person',
    destructive: true,
    input: () => ({
      trash: field.flag('Erase every deleted Creative, with its history and topics').optional(),
      message_id: field.id('Or erase this message').optional(),
    }),
    kind: 'write',
    async run({ trash = false, message_id }, scope) {
      requireOperator(scope.actor)
      if (trash === (message_id !== undefined))
        throw new PleachError('invalid', 'Say what to erase: either trash or message_id.')

      const erasure = newErasure(
        message_id === undefined ? { trash: true } : { messageId: message_id },
      )
      await condemn(scope.tx, modules, erasure)
      for (const module of modules) await module.purge?.(scope, erasure)
      return {
        success: true,
        creative_count: erasure.creativeIds.size,
        message_count: erasure.messageIds.size - erasure.copyIds.size,
        copy_count: erasure.copyIds.size,
        approval_count: erasure.approvalIds.size,
        run_count: erasure.runIds.size,
        ended_run_count: erasure.endedRunIds.size,
        once_key_count: erasure.onceKeyIds.size,
      }
    },
    render(erased) {
      const others = [
        erased.copy_count && counted(erased.copy_count, 'other message'),
        erased.approval_count && counted(erased.approval_count, 'approval'),
        erased.run_count && `the data of ${counted(erased.run_count, 'run')}`,
        erased.once_key_count && counted(erased.once_key_count, 'remembered answer'),
      ].filter(Boolean)
      return [
        `Erased ${counted(erased.creative_count, 'Creative')} and ${counted(erased.message_count, 'message')}.`,
        others.length > 0 && `Also erased, for holding that text: ${others.join(', ')}.`,
        erased.ended_run_count && `Aborted ${counted(erased.ended_run_count, 'unfinished run')}.`,
      ]
        .filter(Boolean)
        .join('\n')
    },
  })

/** Copies have copies, as when a run has read another's question, so it asks until none is new. */
async function condemn(tx: Reader, modules: readonly Module[], erasure: Erasure): Promise<void> {
  const size = () =>
    Object.values(erasure).reduce<number>(
      (sum, ids) => sum + (ids instanceof Set ? ids.size : 0),
      0,
    )

  for (let before = -1; before < size();) {
    before = size()
    for (const module of modules) await module.condemn?.(tx, erasure)
  }
}
