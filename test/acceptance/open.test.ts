import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { runningServer } from '../../src/adapters/frontends/http/running-servers.js'
import { sha256 } from '../../src/adapters/services/system/digest.js'
import { storeIdOf } from '../../src/adapters/stores/location/store-id.js'
import { clientOf, programServer, signIn, tokenFor } from '../support/server.js'
import { sandbox } from '../support/program.js'
import { mockService } from '../support/scripts.js'
import { startServer } from '../support/start-server.js'
import { tempFolder } from '../support/workspace.js'

async function team() {
  const box = sandbox()
  const owner = await box.library()
  await owner.call('actor_add', { name: 'ana', kind: 'person' })
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  return { box, owner, home: tempFolder() }
}

async function whoFollows(link: string) {
  const [url, secret] = link.split('/#/sign-in/')
  const client = clientOf(url)
  const { browser } = await signIn(client, decodeURIComponent(secret))
  return (await client.api('whoami', undefined, {}, browser)).body.actor.name
}

test('open starts a server, hands the browser a link that signs in, and tidies up at Ctrl-C', async () => {
  const { box, home } = await team()
  const [BROWSER, shown] = [join(home, 'browser'), join(home, 'shown')]
  writeFileSync(BROWSER, `#!/bin/sh\nprintf %s "$1" > '${shown}'\n`, { mode: 0o700 })
  const args = 'open --port 0 --as ana'.split(' ')
  const { ready, stop } = await startServer(args, box.folder, { HOME: home, BROWSER })
  const { url, link, started } = ready

  expect(started).toBe(true)
  await expect
    .poll(() => existsSync(shown) && readFileSync(shown, 'utf8'), { timeout: 60_000 })
    .toBe(link)
  expect(await (await fetch(url)).text()).toContain('console/app.js')
  expect(await whoFollows(link)).toBe('ana')
  expect((await stop('SIGINT')).code).toBe(0)
  expect(readdirSync(join(home, '.local/state/pleach/servers'))).toEqual([])
})

test('open uses a running server, by its note or its address, and trusts no stale note', async () => {
  const { box, owner, home } = await team()
  const server = await programServer(box.store, [], home)
  vi.stubEnv('XDG_STATE_HOME', join(home, '.local/state'))
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(await runningServer(storeIdOf(box.store, sha256))).toBe(server.url)

  const token = await tokenFor(owner, 'ana')
  await box.run(`login ${server.url} --token ${token} --profile team`)
  const answers = await Promise.all([
    box.json('open --no-browser --as ana', { env: { HOME: home } }),
    box.json('open --no-browser --port 0 --profile team'),
    box.json('open --no-browser --port 0', {
      env: { PLEACH_URL: server.url, PLEACH_TOKEN: token },
    }),
  ])
  for (const { link, ...rest } of answers) {
    expect(rest).toEqual({ url: server.url, started: false })
    expect(await whoFollows(link)).toBe('ana')
  }

  // The note of a server that died, whose port something else has taken since.
  const notes = join(home, '.local/state/pleach/servers')
  const note = join(notes, readdirSync(notes)[0])
  const { pid, version } = JSON.parse(readFileSync(note, 'utf8'))
  // And that of the first release, which names no version.
  writeFileSync(note, JSON.stringify({ url: server.url, pid }))
  expect(await runningServer(storeIdOf(box.store, sha256))).toBeUndefined()
  expect((await server.stop('SIGKILL')).log).not.toContain('pleach_')
  const other = await mockService()
  for (const text of [JSON.stringify({ url: other.url, pid, version }), '{"url']) {
    writeFileSync(note, text)
    expect(await runningServer(storeIdOf(box.store, sha256))).toBeUndefined()
  }
  expect(other.requests).toEqual([])
})

test('open is refused to an agent', async () => {
  const { box } = await team()
  expect(await box.json('open --no-browser --port 0 --as bot')).toMatchObject({
    code: 'forbidden',
    error: expect.stringContaining('bot is an agent'),
  })
})
