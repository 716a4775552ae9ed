import * as z from 'zod'
import {
  checkLimit,
  type Command,
  fromBase64,
  LIMITS,
  readArguments,
  toBase64,
  type WriteScope,
} from '../../core/index.js'
import { listFiles, removeFile } from '../files/store-commands.js'
import { readFile, writeFile } from '../files/transfer-commands.js'
import type { Effect } from './effects.js'

const chunkSchema = z.object({
  size: z.number(),
  data: z.string(),
  next_offset: z.number().nullable(),
})

/** `ctx.files`, as text. These commands are no tools, so they are run directly. */
export async function fileEffect(
  scope: WriteScope,
  effect: Extract<Effect, { method: `files.${string}` }>,
): Promise<unknown> {
  const run = (command: Command, args: object) =>
    command.kind === 'outside' ? undefined : command.run(readArguments(command, args), scope)
  const [store, name] = effect.args
  switch (effect.method) {
    case 'files.put':
      return run(writeFile, {
        store,
        name,
        data: toBase64(new TextEncoder().encode(effect.args[2])),
      })
    case 'files.list':
      return run(listFiles, { store, after: name })
    case 'files.remove':
      return run(removeFile, { store, name })
    case 'files.get': {
      const decoder = new TextDecoder()
      let text = ''
      for (let offset: number | null = 0; offset !== null;) {
        const chunk: z.output<typeof chunkSchema> = chunkSchema.parse(
          await run(readFile, { store, name, offset }),
        )
        checkLimit(LIMITS.stepChars, 'That file', chunk.size)
        text += decoder.decode(fromBase64(chunk.data), { stream: true })
        offset = chunk.next_offset
      }
      return text + decoder.decode()
    }
  }
}
