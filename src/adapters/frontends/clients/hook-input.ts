import * as z from 'zod'
import { parseJson } from '../../../domain/core/index.js'

/** A client writes at once. This is for a script that leaves the input open. */
const WAIT_MS = 500

const hookInput = z.lazy(() =>
  z.object({
    session_id: z.string().optional(),
    source: z.string().optional(),
    cursor_version: z.unknown().optional(),
    timestamp: z.unknown().optional(),
  }),
)

/** What a client tells its start-up hook on standard input. */
export type HookInput = z.infer<typeof hookInput>

/** Only these two tell anything of use. */
export function readHookInput(client: string): Promise<HookInput | undefined> {
  const { stdin } = process
  if (!['claude', 'codex'].includes(client) || stdin.isTTY) return Promise.resolve(undefined)

  return new Promise((resolve) => {
    let text = ''
    const parsed = () => hookInput.safeParse(parseJson(text.trim())).data
    const finish = (): void => {
      clearTimeout(timer)
      stdin.destroy()
      resolve(parsed())
    }
    // On a busy machine the time may run out with the input still unread.
    const timer = setTimeout(() => setImmediate(finish), WAIT_MS)
    stdin.setEncoding('utf8').on('data', (chunk: string) => (text += chunk))
    stdin.once('end', finish).once('error', finish)
  })
}

/**
 * Cursor and VS Code also run the hooks in Claude Code's settings. Variables are inherited from
 * whatever started a client, so the input tells: Cursor adds its version, and VS Code the time.
 */
export function isRunByAnother(client: string, input: HookInput | undefined): boolean {
  if (client !== 'claude') return false
  if (!input) return Boolean(process.env.CURSOR_VERSION) && !process.env.CLAUDECODE
  return input.cursor_version !== undefined || input.timestamp !== undefined
}
