import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { tempPostgresUrl } from './postgres.js'
import { sandbox } from './program.js'

/** What a reader leaves running in a terminal of its own, and the output that says it is ready. */
const STAYING = [
  { command: /^pleach (serve|open)\b/, flags: ' --port 0', ready: /http:.*\n/ },
  { command: /^pleach read .*--follow/, flags: '', ready: /\n/ },
  { command: /^curl -N/, flags: '', ready: /"status":200/ },
]

/** The commands of a block, without comments. One ends where the shell would stop prompting for more. */
export function commandsOf(block: string) {
  const commands: string[] = []
  let lines: string[] = []
  for (const line of block.trimEnd().split('\n')) {
    if (lines.length === 0 && /^(#|$)/.test(line)) continue
    lines.push(line.replace(/ +# .*/, ''))
    const input = lines.join('\n')
    if (input.endsWith('\\') || spawnSync('bash', ['-n'], { input }).stderr.length > 0) continue
    commands.push(input)
    lines = []
  }
  expect(lines, 'an unfinished command').toEqual([])
  return commands
}

/** A copy of examples/, whose help desk is a server of the test. */
async function copyExamples(folder: string) {
  const helpdesk = createServer((_request, response) => response.end('{}')).listen(0, '127.0.0.1')
  onTestFinished(() => helpdesk.close().closeAllConnections())
  await once(helpdesk, 'listening')

  cpSync('examples', join(folder, 'examples'), { recursive: true })
  const path = join(folder, 'examples/bug-intake/connections/helpdesk.json')
  const base_url = `http://127.0.0.1:${helpdesk.address().port}/api`
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), base_url }))
}

/** Someone who pastes a page's commands into a shell, and fills in what earlier ones printed. */
export async function reader(files: { path: string; content: string }[] = []) {
  const { folder, shell } = sandbox()
  await copyExamples(folder)
  for (const { path, content } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }

  let variables = (await shell('export -p', { env: { BROWSER: 'true' } })).stdout
  let printed = ''
  const lastPrinted = (pattern: RegExp) => printed.match(pattern)?.at(-1)
  const token = () => lastPrinted(/\bpleach_[\w-]{20,}/g)
  const server = () => lastPrinted(/(?<=Listening on |console is at )http:\/\/127\.0\.0\.1:\d+/g)

  function filledIn(command: string) {
    const filled = command
      .replace(/http:\/\/127\.0\.0\.1:4646|https:\/\/pleach\.example\.com/g, () => `${server()}`)
      .replace('/hooks/SECRET', () => `${lastPrinted(/\/hooks\/[\w-]+/g)}`)
      .replace('pleach_…', () => `${token()}`)
    expect(filled, 'a placeholder for something that nothing printed').not.toContain('undefined')
    if (command.startsWith('curl ')) expect(filled).toContain(` ${server()}/`)
    for (const [url] of filled.matchAll(/https?:\/\/[^\s/'"]+/g))
      expect(url, 'a host that is not a server of the test').toBe(server())
    return filled.replace(/'?postgres(ql)?:\/\/\S+/g, () => `'${tempPostgresUrl()}'`)
  }

  return async function paste(command: string) {
    const staying = STAYING.find((kind) => kind.command.test(command))
    const exports = command.startsWith('export ')
    const line = filledIn(command)
    const script = staying
      ? `exec ${line}${staying.flags}`
      : exports
        ? `${line} && export -p`
        : line
    const child = spawn('/bin/bash', ['--norc', '-o', 'pipefail', '-c', variables + script], {
      cwd: folder,
      env: {},
    })
    const ended = once(child, 'close')
    onTestFinished(async () => {
      child.kill('SIGKILL')
      await ended
    })
    // `setup` and `login` ask for it.
    child.stdin.on('error', () => {}).end(token())

    let stdout = ''
    let stderr = ''
    child.stderr.on('data', (bytes) => (stderr += bytes))
    const ready = new Promise((resolve) =>
      child.stdout.on('data', (bytes) => {
        stdout += bytes
        if (staying?.ready.test(stdout)) resolve(['running'])
      }),
    )
    const [outcome] = await Promise.race([ended, ready])
    const transcript = `$ ${command}\n${stdout}${stderr}`
    expect(outcome, transcript).toBe(staying ? 'running' : 0)
    // curl succeeds whatever the status.
    expect(stdout, transcript).not.toContain('"exit_code"')

    if (exports) variables = stdout
    else printed += stdout
    return stdout
  }
}
