// The demo in which you are the person, in a browser.
import { once } from 'node:events'
import { start, tell, workerArgs } from './scratch.mjs'

/** Runs until Ctrl-C, or until the worker or the server ends. */
export async function inConsole(openFlags) {
  tell('Your part, in the browser: answer the question, and review each change. Send one back.')
  console.log(
    'The agent of the last task gets stuck: stop it, and retry. Ctrl-C here ends the demo.',
  )

  // In a pipe the worker prints plain lines, and does not draw over the link.
  const worker = start(workerArgs(['--rounds', '9'], ['--gets-stuck']), ['ignore', 'pipe', 'pipe'])
  for (const output of [worker.stdout, worker.stderr]) output.pipe(process.stdout)
  const server = start(['open', ...openFlags], ['ignore', 'inherit', 'inherit'])

  const ends = [worker, server].map((child) => once(child, 'close'))
  const end = () => [worker, server].forEach((child) => child.kill())
  process.on('SIGINT', end).on('SIGTERM', end)
  const [code] = await Promise.race(ends)
  end()
  await Promise.all(ends)
  process.exitCode = code ?? 0
}
