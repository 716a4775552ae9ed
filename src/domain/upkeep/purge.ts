import { PleachError } from '../../ports/index.js'
import { requireOperator } from '../access/index.js'
import {
  alsoErasedLines,
  counted,
  defineCommand,
  erase,
  Erasure,
  field,
  type Module,
} from '../core/index.js'

export const purgeCommand = (modules: readonly Module[]) =>
  defineCommand({
    name: 'purge',
    description:
      'Erase the trash, or one message, for good. For operators, who may also erase a message that they cannot read.',
    reach: 'person',
    destructive: true,
    grows: [{ with: 'workspace', why: 'It looks everywhere for copies of what it removes.' }],
    input: () => ({
      trash: field.flag('Erase every deleted Creative, with its history and topics').optional(),
      message_id: field.id('Or erase this message').optional(),
    }),
    kind: 'write',
    async run({ trash = false, message_id }, scope) {
      requireOperator(scope.actor)
      if (trash === (message_id !== undefined))
        throw new PleachError('invalid', 'Say what to erase: either trash or message_id.')

      const erasure = new Erasure(
        message_id === undefined ? { trash: true } : { messageId: message_id },
      )
      const also = await erase(scope, modules, erasure)
      return {
        success: true,
        creative_count: erasure.creativeIds.size,
        message_count: erasure.messageIds.size - erasure.copyIds.size,
        also,
      }
    },
    render({ creative_count, message_count, also }) {
      return [
        `Erased ${counted(creative_count, 'Creative')} and ${counted(message_count, 'message')}.`,
        ...alsoErasedLines(also),
        'Earlier backups, and any copy that an upgrade made, still hold the text.',
      ].join('\n')
    },
  })
