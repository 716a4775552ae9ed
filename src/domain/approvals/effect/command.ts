import { PleachError } from '../../../ports/index.js'
import {
  type Command,
  defineCommand,
  field,
  parseJson,
  readArguments,
  type Scope,
  step,
} from '../../core/index.js'
import { type Approval, parkedCalls, requireApproval } from '../approvals.js'
import { agentScope, isStillTrue, STALE } from '../park.js'
import { PAGE_CHANGES, pageOfChanges } from './pages.js'
import { changeText } from './text.js'

const UNRECORDED =
  'An earlier release parked this call and kept only its preview, so read its exact arguments.'

export const showEffect = defineCommand({
  name: 'approval_effect',
  description:
    'Show all that a parked call does: each Creative that it creates, changes or deletes, with every ' +
    'field and both texts whole, what it posts, and what it finishes or frees.',
  reach: 'person',
  input: () => ({
    id: field.id('The approval'),
    after: field.id(`From the next step of a page, which holds up to ${PAGE_CHANGES}`).optional(),
  }),
  kind: 'outside',
  readOnly: true,
  run: ({ id, after = 0 }, outside) =>
    outside.read(async (scope) => {
      const approval = await requireApproval(scope, id)
      const { changes, last } = await pageOfChanges(scope, approval, after)

      const isFirst = after === 0
      const outdated =
        isFirst &&
        approval.status === 'pending' &&
        (await isOutdated(scope, approval, outside.commands))
      const warnings = [
        ...(outdated
          ? [`${STALE} It cannot be approved: reject it, and the agent may ask again.`]
          : []),
        ...(isFirst && approval.losses === '' ? [UNRECORDED] : []),
      ]
      return {
        id,
        changes,
        ...(outdated && { outdated }),
        ...(warnings.length > 0 && { warnings }),
        ...(last !== undefined && {
          next: [step('There are more', 'approval_effect', { id, after: last })],
        }),
      }
    }),
  render: ({ changes }) =>
    changes.map((change) => changeText(change)).join('\n') || 'No change to show.',
})

async function isOutdated(
  scope: Scope,
  approval: Approval,
  commands: readonly Command[],
): Promise<boolean> {
  const command = commands.find(({ name }) => name === approval.command)
  if (command?.kind !== 'write') return false

  const parked = await parkedCalls.getKnown(scope.tx, approval.id)
  try {
    const input = readArguments(command, parseJson(parked.arguments))
    return !(await isStillTrue(await agentScope(scope, approval), command, input, approval))
  } catch (error) {
    if (error instanceof PleachError) return true
    throw error
  }
}
