import { isRefusalCode, PleachError } from '../../../ports/index.js'
import { isRecord } from '../text/json.js'
import type { Command, OutsideScope } from './command.js'
import { earlierAnswer, forget, onceKeys, remember } from './once.js'

const PATIENCE_SECONDS = 30

/**
 * `runOnce` for a command that spans transactions. Its key is stored before it begins and its
 * outcome after it ends, so a retry in between waits for the first call and starts no second one.
 */
export async function runOnceOutside(
  outside: Pick<OutsideScope, 'read' | 'write' | 'waitFor'>,
  { command, input, key }: { command: Command; input: unknown; key: string },
  run: () => Promise<unknown>,
): Promise<unknown> {
  const isFirst = await outside.write(async (scope) => {
    if (await earlierAnswer(scope, command, input, key)) return false
    await remember(scope, key, command, input, null)
    return true
  })
  if (!isFirst) {
    const wait = { tables: [onceKeys.schema.name], seconds: PATIENCE_SECONDS }
    return replay(
      await outside.waitFor(wait, async () => {
        const earlier = await outside.read((scope) => earlierAnswer(scope, command, input, key))
        return isRecord(earlier?.answer) ? earlier.answer : undefined
      }),
    )
  }

  // The call's own outcome counts, even if the store fails now or its caller has lost their access.
  const settle = (outcome?: object): Promise<void> =>
    outside
      .write((scope) =>
        outcome ? remember(scope, key, command, input, outcome) : forget(scope, key),
      )
      .catch(() => undefined)
  try {
    const answer = await run()
    await settle({ answer })
    return answer
  } catch (error) {
    const isFinal = error instanceof PleachError && error.code !== 'unavailable'
    await settle(isFinal ? { code: error.code, error: error.message } : undefined)
    throw error
  }
}

function replay(outcome: Readonly<Record<string, unknown>> | undefined): unknown {
  if (!outcome) {
    throw new PleachError(
      'conflict',
      'This was sent before, and has not ended or was cut off. See what it did before you start it anew.',
    )
  }
  if (isRefusalCode(outcome.code)) throw new PleachError(outcome.code, String(outcome.error))
  return outcome.answer
}
