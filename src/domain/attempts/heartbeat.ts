import { PleachError } from '../../ports/index.js'
import { defineCommand, isoTime } from '../core/index.js'
import { attempts } from './attempts.js'
import { isHeldWith, leaseFields, logField, requireOwn } from './leases.js'
import { isOpen, stageWords } from './rules.js'

export const heartbeat = defineCommand({
  name: 'attempt_heartbeat',
  description:
    'Renew the lease of an attempt, and add to its log. It is refused once the attempt is abandoned or taken over.',
  group: 'tasks',
  reach: 'direct',
  secrets: ['token'],
  input: () => ({ ...leaseFields(), log: logField() }),
  kind: 'write',
  async run({ id, token }, scope) {
    const attempt = await requireOwn(scope, id, token)
    const { stage, why } = attempt
    if (!isOpen(attempt) || !isHeldWith(attempt, token)) {
      const cause = isOpen(attempt)
        ? `is no longer yours: it is ${stageWords(stage)}, under another lease or none.`
        : `has ended: it is ${stage}. ${why}`.trimEnd()
      throw new PleachError('conflict', `Attempt ${id} ${cause} Stop working on it.`, {
        details: { stage },
      })
    }

    const lease_until = scope.now + attempt.lease_ms
    await attempts.update(scope.tx, [{ id, lease_until }])
    return { success: true, lease_until: isoTime(lease_until) }
  },
  render: ({ lease_until }) => `The attempt is yours until ${lease_until}.`,
})
