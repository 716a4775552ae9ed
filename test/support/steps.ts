import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'
import { REAL_GIT } from './repositories.js'
import { tempFolder } from './workspace.js'

/** Such as "before git commit --quiet" or "after check". The program waits until it is settled. */
export type OnStep = (step: string) => Promise<'go' | 'fail'>

/**
 * Programs that stop before and after their work and ask the test whether to go on: `git`, and one
 * for each script. With `folder` first on its PATH, a worker shows its steps without knowing it.
 */
export async function steppedPrograms(scripts: Record<string, string>) {
  const listeners: OnStep[] = []
  const server = createServer((socket) => {
    socket.on('error', () => {})
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', async (line) => {
        const [listener, ...words] = line.replaceAll(/ -c \S+/g, '').split(' ')
        let answer = 'fail'
        try {
          answer = await listeners[Number(listener)](words.join(' '))
        } finally {
          socket.write(`${answer}\n`)
        }
      })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const { port } = server.address() as AddressInfo

  const folder = tempFolder()
  const install = (name: string, label: string, body: string) => {
    const text = `#!/bin/bash
exec 9<>/dev/tcp/127.0.0.1/${port} || exit 1
label="${label}"
set -f
step() {
  echo "$STEP_LISTENER $1" $label >&9
  read -r answer <&9
  [ "$answer" = go ] || exit 1
}
step before
(set +f; ${body}
) 9>&-
code=$?
step after
exit $code
`
    writeFileSync(join(folder, name), text, { mode: 0o755 })
  }
  install('git', 'git $*', `exec '${REAL_GIT}' "$@"`)
  for (const [name, script] of Object.entries(scripts)) install(name, name, script)

  return {
    folder,
    /** The environment of a process whose steps go to this listener. */
    listen: (onStep: OnStep) => ({ STEP_LISTENER: String(listeners.push(onStep) - 1) }),
  }
}
