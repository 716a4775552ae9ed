import type { FaultListener } from '../../../domain/core/index.js'
import { type Caller, checkGroups } from '../../../domain/workspace/index.js'
import { warnOfUnknown } from '../../kit/warnings.js'
import { ceilingOf, type ClientOptions } from '../kit/client-terms.js'
import type { Approver } from './approval.js'

export interface McpOptions extends ClientOptions {
  /** The workspace as the client's person. With it, a client that can ask them for approval does. */
  readonly approver?: Approver
  /** Announces that messages will be pushed. The stdio server does the pushing. */
  readonly channel?: boolean
  /** It serves one request, so it cannot tell the client of anything later. */
  readonly stateless?: boolean
  /** Says that no reply can come any more, for a transport that stays open to send. */
  readonly hangUp?: AbortSignal
  /**
   * Called with each operation that spans several calls, for a host to await before it closes the
   * workspace.
   */
  readonly keepOpenFor?: (work: Promise<unknown>) => void
  /** Called with the cause of each internal error, which no client gets. */
  readonly onFault?: FaultListener
}

/** `caller` is the function that was given them. */
export function checkOptions(caller: string, workspace: Caller, options: McpOptions): void {
  warnOfUnknown(caller, options, {
    client: true,
    tools: true,
    readOnly: true,
    maxChars: true,
    approver: true,
    channel: true,
    stateless: true,
    hangUp: true,
    keepOpenFor: true,
    onFault: true,
  })
  checkGroups(workspace.commands, options.tools)
  if (options.client !== undefined) ceilingOf(options.client)
}
