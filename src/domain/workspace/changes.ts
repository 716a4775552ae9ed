import { type Actor, type Command, hideSecrets } from '../core/index.js'

/**
 * A call that changed something, reported after its commit. Each of its secrets reads `[secret]`.
 */
export interface Change {
  readonly command: string
  readonly actor: Pick<Actor, 'id' | 'name' | 'kind'>
  /** As the caller sent them. */
  readonly arguments: unknown
  /** Missing where the call was then refused, as one that is parked for approval is. */
  readonly answer?: unknown
}

/** What a listener may know of a call. */
export function changeOf(
  command: Command,
  { id, name, kind }: Actor,
  call: Pick<Change, 'arguments' | 'answer'>,
): Change {
  return {
    command: command.name,
    actor: { id, name, kind },
    arguments: hideSecrets(command, call.arguments),
    ...('answer' in call && { answer: hideSecrets(command, call.answer) }),
  }
}

/** It must not throw. */
export type ChangeListener = (change: Change) => void
