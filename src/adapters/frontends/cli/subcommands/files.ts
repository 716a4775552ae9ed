import { once } from 'node:events'
import { createWriteStream, existsSync, renameSync, rmSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { counted, LIMITS } from '../../../../domain/core/index.js'
import { CHUNK_BYTES } from '../../../../domain/scripts/index.js'
import { PleachError } from '../../../../ports/index.js'
import { STDIN, streamBytes } from '../input.js'
import { type Args, isOn, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'

// `--store` names the workspace everywhere, so a file store is always a positional.

export const fileSubcommands: readonly Subcommand[] = [
  {
    words: 'files put',
    positionals: { into: 'FILESTORE', file: 'FILE', name: '[NAME]' },
    summary: 'Copy a file into a file store',
    examples: ['files put reports q3.pdf', 'files put logs - build.log'],
    run: put,
  },
  {
    words: 'files get',
    positionals: { from: 'FILESTORE', name: 'NAME', file: '[FILE]' },
    summary: 'Copy a file out of a file store',
    examples: ['files get reports q3.pdf', 'files get logs build.log -'],
    flags: { force: { type: 'boolean', description: 'Replace a file that is there' } },
    run: get,
  },
  {
    words: 'files list',
    positionals: { of: '[FILESTORE]' },
    summary: 'List the file stores, or the files of one',
    examples: ['files list', 'files list reports'],
    flags: { after: { type: 'string', description: 'Go on after this name' } },
    run: ({ of, ...args }, terminal) =>
      of === undefined
        ? terminal.answer('filestore', args)
        : terminal.answer('file_list', { store: of, ...args }),
  },
  {
    words: 'files remove',
    positionals: { from: 'FILESTORE', name: 'NAME' },
    summary: 'Remove a file for good',
    examples: ['files remove reports q3.pdf'],
    run: ({ from, name }, terminal) => terminal.answer('file_remove', { store: from, name }),
  },
]

async function put(args: Args, terminal: Terminal): Promise<void> {
  const path = textOf(args.file) ?? ''
  const target = {
    store: textOf(args.into) ?? '',
    name: textOf(args.name) ?? (path === STDIN ? '' : basename(path)),
  }
  if (target.name === '')
    throw new PleachError('invalid', 'Standard input has no name. Give one after the -.')

  let sent: { size: number; upload_id?: number } = { size: 0 }
  const send = (bytes: Buffer, last: boolean) =>
    terminal.workspace.call('file_write', {
      ...target,
      data: bytes.toString('base64'),
      upload_id: sent.upload_id,
      offset: sent.size,
      last,
    })

  let pending = Buffer.alloc(0)
  for await (const bytes of streamBytes(path, LIMITS.fileBytes)) {
    pending = Buffer.concat([pending, bytes])
    while (pending.length > CHUNK_BYTES) {
      sent = await send(pending.subarray(0, CHUNK_BYTES), false)
      pending = pending.subarray(CHUNK_BYTES)
    }
  }
  terminal.print(
    await send(pending, true),
    ({ store, name, size }) => `Put ${name} in ${store}: ${counted(size, 'byte')}.`,
  )
}

async function get(args: Args, terminal: Terminal): Promise<void> {
  const source = { store: textOf(args.from) ?? '', name: textOf(args.name) ?? '' }
  const first = await terminal.workspace.call('file_read', source)
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let chunk = first; ;) {
      yield Buffer.from(chunk.data, 'base64')
      if (chunk.next_offset === null) return
      chunk = await terminal.workspace.call('file_read', {
        ...source,
        file_id: first.file_id,
        offset: chunk.next_offset,
      })
    }
  }

  const asked = textOf(args.file) ?? '.'
  if (asked === STDIN) {
    for await (const bytes of chunks())
      if (!process.stdout.write(bytes)) await once(process.stdout, 'drain')
    return
  }

  const path =
    existsSync(asked) && statSync(asked).isDirectory() ? join(asked, basename(source.name)) : asked
  if (existsSync(path) && !isOn(args.force))
    throw new PleachError(
      'conflict',
      `${path} is there already. Name another file, or pass --force.`,
    )
  const unfinished = `${path}.${process.pid}.part`
  try {
    const { pipeline } = await import('node:stream/promises')
    await pipeline(chunks, createWriteStream(unfinished, { flags: 'wx' }))
    renameSync(unfinished, path)
  } catch (error) {
    // Even with `force`, rmSync throws on a path that cannot exist.
    if (existsSync(unfinished)) rmSync(unfinished)
    throw error instanceof PleachError
      ? error
      : new PleachError('invalid', `Cannot write ${path}. Check its folder and the free space.`, {
          cause: error,
        })
  }
  terminal.print(
    { success: true, ...source, size: first.size, path },
    ({ size }) => `Saved ${path}: ${counted(size, 'byte')}.`,
  )
}
