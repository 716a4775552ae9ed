import type { Interface, ReadLineOptions } from 'node:readline/promises'

/** Loaded here, since few commands ask anything. */
function createInterface(options: ReadLineOptions): Interface {
  return process.getBuiltinModule('node:readline/promises').createInterface(options)
}

/** The answer may come from a pipe. The end of the input is a no. */
export async function confirm(question: string): Promise<boolean> {
  process.stderr.write(question)
  const answer = await firstLine(createInterface({ input: process.stdin }))
  if (!process.stdin.isTTY) process.stderr.write('\n')
  return isYes(answer)
}

/** Ctrl-C and Ctrl-D are a no. */
export async function confirmOnTerminal(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const ended = new Promise<string>((resolve) => terminal.once('close', () => resolve('')))
  const answer = await Promise.race([terminal.question(question).catch(() => ''), ended])
  terminal.close()
  return isYes(answer)
}

/** What is typed is not shown. A pipe is read without the question. */
export async function askInSecret(question: string): Promise<string | undefined> {
  const { stdin, stderr } = process
  const { Writable } = await import('node:stream')
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() })
  const lines = createInterface({ input: stdin, output: nowhere, terminal: stdin.isTTY })
  if (stdin.isTTY) stderr.write(question)
  const answer = await firstLine(lines)
  if (stdin.isTTY) stderr.write('\n')
  return answer
}

async function firstLine(lines: Interface): Promise<string | undefined> {
  try {
    for await (const line of lines) return line
    return undefined
  } finally {
    lines.close()
  }
}

function isYes(answer = ''): boolean {
  return /^y(es)?$/i.test(answer.trim())
}
