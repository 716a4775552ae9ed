import { PleachError } from '../../ports/index.js'
import { requireOperator } from '../access/index.js'
import { counted, defineCommand, type Erasure, field, type Module } from '../core/index.js'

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

      const erasure: Erasure = {
        request: message_id === undefined ? { trash: true } : { messageId: message_id },
        creativeIds: new Set(),
        topicIds: new Set(),
        messageIds: new Set(),
      }
      for (const module of modules) await module.condemn?.(scope.tx, erasure)
      for (const module of modules) await module.purge?.(scope, erasure)
      return {
        success: true,
        creative_count: erasure.creativeIds.size,
        message_count: erasure.messageIds.size,
      }
    },
    render: (erased) =>
      `Erased ${counted(erased.creative_count, 'Creative')} and ${counted(erased.message_count, 'message')}.`,
  })
