import { spawn } from 'node:child_process'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { onTestFinished } from 'vitest'

/** TypeScript's own language server on a folder, asked as an editor asks it. */
export async function languageServer(folder: string) {
  const tsc = resolve('node_modules/typescript/bin/tsc')
  const server = spawn(process.execPath, [tsc, '--lsp', '--stdio'], {
    cwd: folder,
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  onTestFinished(() => void server.stdin.end())

  const waiting = new Map()
  let lastId = 0

  function send(message) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message })
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`)
  }

  function ask(method, params) {
    send({ id: ++lastId, method, params })
    return new Promise((settle) => waiting.set(lastId, settle))
  }

  let unread = Buffer.alloc(0)
  server.stdout.on('data', (chunk) => {
    unread = Buffer.concat([unread, chunk])
    for (;;) {
      const header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString('latin1', 0, 40))
      const end = header ? header[0].length + Number(header[1]) : Infinity
      if (unread.length < end) return

      const { id, method, result } = JSON.parse(unread.toString('utf8', header[0].length, end))
      unread = unread.subarray(end)
      if (!method) waiting.get(id)(result)
      else if (id !== undefined) send({ id, result: null })
    }
  })

  const capabilities = { textDocument: { hover: { contentFormat: ['markdown'] } } }
  await ask('initialize', { processId: null, rootUri: pathToFileURL(folder).href, capabilities })
  send({ method: 'initialized', params: {} })

  /** Opens a file in which each `‸` marks a place, and gives the places. */
  function open(name, marked) {
    const uri = pathToFileURL(join(folder, name)).href
    const textDocument = {
      uri,
      languageId: 'typescript',
      version: 1,
      text: marked.replaceAll('‸', ''),
    }
    send({ method: 'textDocument/didOpen', params: { textDocument } })
    return marked.split('\n').flatMap((text, line) =>
      Array.from(text.matchAll(/‸/g), ({ index }, earlier) => ({
        textDocument: { uri },
        position: { line, character: index - earlier },
      })),
    )
  }

  return {
    open,
    hover: async (place) => (await ask('textDocument/hover', place))?.contents.value ?? '',
    completions: async (place) =>
      (await ask('textDocument/completion', place))?.items.map(({ label }) => label) ?? [],
  }
}
