import { PleachError } from '../../ports/index.js'
import { type CallerRef, requireOperator } from '../access/index.js'
import {
  type Actor,
  type CallOptions,
  type Command,
  isReadOnly,
  isTool,
  notATool,
} from '../core/index.js'
import type { Parts } from './parts.js'

// Who may make a call, and through which front end. What it may then touch is for its handler to
// check.

export function refuseNoActor({ requireActor }: Parts, actor: CallerRef | undefined): void {
  if (!requireActor || actor !== undefined) return
  throw new PleachError(
    'unauthenticated',
    'This workspace requires an actor. Make the call on workspace.as(name).',
  )
}

export function refuseUnoffered(command: Command, { asTool, remote }: CallOptions): void {
  if (asTool && !isTool(command)) throw notATool(command)
  if (remote && command.reach === 'local')
    throw new PleachError(
      'forbidden',
      `${command.name} cannot be called remotely. Only the server itself, or an operator on its machine, may call it.`,
    )
}

export function refuseActor(command: Command, actor: Actor): void {
  if (command.reach === 'local') requireOperator(actor)
  if (command.reach === 'person' && actor.kind !== 'person') throw notATool(command)
}

export function refuseWriteIfReadOnly(command: Command, { readOnly }: CallOptions): void {
  if (readOnly && !isReadOnly(command)) throw readOnlyCaller(command.name)
}

export function readOnlyCaller(name: string): PleachError {
  return new PleachError(
    'forbidden',
    `${name} writes, and this client is read-only. Use a token or client that may write.`,
  )
}
