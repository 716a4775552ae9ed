import { PleachError } from '../../ports/index.js'
import { defineCommand, isoTime } from '../core/index.js'
import { attempts } from './attempts.js'
import { isHeldWith, leaseFields, logField, requireOwn } from './leases.js'
import { appendLog } from './records/logs.js'
import { isOpen, stageWords } from './rules.js'

/** While more than this part of a lease is left, a write to the log does not renew it. */
const FRESH = 0.8

export const heartbeat = defineCommand({
  name: 'attempt_heartbeat',
  description:
    'Renew the lease of an attempt, and add to its log. It is refused once the attempt is abandoned or taken over.',
  group: 'tasks',
  reach: 'direct',
  secrets: ['token'],
  routine: true,
  input: () => ({ ...leaseFields(), log: logField() }),
  kind: 'write',
  async run({ id, token, log = '' }, scope) {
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

    await appendLog(scope.tx, id, log)
    // A log is written often, and each write to the attempt wakes consoles and idle workers.
    const isFresh = log !== '' && attempt.lease_until - scope.now > attempt.lease_ms * FRESH
    const lease_until = isFresh ? attempt.lease_until : scope.now + attempt.lease_ms
    if (!isFresh) await attempts.update(scope.tx, [{ id, lease_until }])
    return { success: true, lease_until: isoTime(lease_until) }
  },
  render: ({ lease_until }) => `The attempt is yours until ${lease_until}.`,
})
