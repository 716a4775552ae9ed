import * as z from 'zod'
import type { ScriptCall } from '../../../ports/index.js'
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
import type { Lease } from './lease.js'
import type { RunStep } from './runs.js'
import { commandStep } from './tool-step.js'

const chunkSchema = z.lazy(() =>
  z.object({
    size: z.number(),
    data: z.string(),
    next_offset: z.number().nullable(),
  }),
)

type FileEffect = Extract<Effect, { method: `files.${string}` }>

/** `ctx.files`, as text. These commands are no tools, so they are run directly. */
export function fileStep(lease: Lease, call: ScriptCall, effect: FileEffect): Promise<RunStep> {
  const [command, args] = callOf(effect)
  return commandStep(lease.outside, command, args, () =>
    lease.record(call, async (scope) =>
      effect.method === 'files.get' ? readText(scope, args) : runDirectly(scope, command, args),
    ),
  )
}

function callOf(effect: FileEffect): [command: Command, args: object] {
  const [store, name] = effect.args
  switch (effect.method) {
    case 'files.put':
      return [writeFile, { store, name, data: toBase64(new TextEncoder().encode(effect.args[2])) }]
    case 'files.list':
      return [listFiles, { store, after: name }]
    case 'files.remove':
      return [removeFile, { store, name }]
    case 'files.get':
      return [readFile, { store, name }]
  }
}

async function runDirectly(scope: WriteScope, command: Command, args: object): Promise<unknown> {
  return command.kind === 'outside' ? undefined : command.run(readArguments(command, args), scope)
}

async function readText(scope: WriteScope, file: object): Promise<string> {
  const decoder = new TextDecoder()
  let text = ''
  for (let offset: number | null = 0; offset !== null;) {
    const chunk: z.output<typeof chunkSchema> = chunkSchema.parse(
      await runDirectly(scope, readFile, { ...file, offset }),
    )
    checkLimit(LIMITS.stepChars, 'That file', chunk.size)
    text += decoder.decode(fromBase64(chunk.data), { stream: true })
    offset = chunk.next_offset
  }
  return text + decoder.decode()
}
