import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { sandbox } from '../support/program.js'
import {
  ECHO,
  filesOf,
  jsonFile,
  mockService,
  save,
  script,
  scriptWorkspace,
  shop,
  whenRun,
} from '../support/scripts.js'
import { listeningServer, tokenFor } from '../support/server.js'

describe('from the terminal', () => {
  test("through a server, the caller's files travel, and answers and exit codes are the tools'", async () => {
    const { owner } = await scriptWorkspace()
    const server = await listeningServer({ workspace: owner })
    const token = await tokenFor(owner)
    const mcp = await server.mcp(token)
    const env = { PLEACH_URL: server.url, PLEACH_TOKEN: token }
    const box = sandbox()
    const files = [script('fail', 'throw new Error(input.why)')]
    save(join(box.folder, 'mine'), files)
    save(box.folder, [jsonFile('in', { why: 'Sold out' })])

    expect(await box.json('apply mine --dry-run', { env })).toEqual(
      await mcp.call('apply', { files, 'dry-run': true }),
    )
    await mcp.call('apply', { files })
    const { code, stdout } = await box.run('run fail --input in.json --json', { env })
    const refusal = await mcp.refusal('run', {
      script: 'fail',
      input: '{"why":"Sold out"}',
      wait: '30s',
    })
    expect([code, refusal.exit_code]).toEqual([8, 8])
    expect(JSON.parse(stdout).error).toBe(refusal.error.replace('Run 2', 'Run 1'))
    expect(readdirSync(box.folder).toSorted()).toEqual(['in.json', 'mine'])
  })

  test('a dry run says what would be, and how to enter a credential', async () => {
    const box = sandbox()
    await (await box.library()).call('apply', { files: [ECHO] })
    save(box.folder, [ECHO, shop(await mockService())])
    const { stdout, stderr } = await box.run('apply . --dry-run')
    expect(stdout).toContain('shop: would be created')
    expect(stdout).toContain('echo: unchanged')
    expect(stderr).toContain('"pleach credential_set"')
  })

  test.each([
    ['credential_set', /--connection CONNECTION --value -\n/],
    ['run', /terminal follows the run.*--no-wait +Start the run and return/s],
  ])('the help of %s fits the terminal', async (name, words) => {
    expect((await sandbox().run([name, '--help'])).stdout).toMatch(words)
  })

  test('run follows a question until it is answered elsewhere', async () => {
    const box = sandbox()
    const owner = await box.library()
    await owner.call('apply', { files: [script('ask', "return ctx.ask('Ship it?')")] })
    const followed = box.json('run ask')
    await whenRun(owner, 1, 'waiting')
    await owner.call('continue', { run: 1, answer: 'yes' })
    expect(await followed).toMatchObject({ status: 'succeeded', result: 'yes' })
  })

  test('answer takes the key of a question, and carries its run on with no server', async () => {
    const box = sandbox()
    const owner = await box.library()
    await owner.call('apply', { files: [script('ask', "return ctx.ask('Ship it?')")] })
    await owner.call('run', { script: 'ask' })
    await whenRun(owner, 1, 'waiting')
    await owner.close()
    expect(await box.json('answer question:1 yes')).toMatchObject({
      status: 'succeeded',
      result: 'yes',
    })
  })

  test('what is piped to run is the document, and never the name of a file', async () => {
    const box = sandbox()
    await (await box.library()).call('apply', { files: [ECHO] })
    save(box.folder, [jsonFile('[a]', 1), jsonFile('b', 2)])

    expect((await box.json('run echo --input -', { input: '7\n' })).result).toBe(7)
    expect((await box.json('run echo --input -', { input: 'b.json' })).code).toBe('invalid')
    expect((await box.json('run echo --input [a].json')).result).toBe(1)
    expect((await box.json('run echo --input [3]')).result).toEqual([3])
  })

  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`
  test.each([
    ['a BOM and CRLF', windows],
    ['UTF-16LE', (text) => Buffer.from(windows(text), 'utf16le')],
    ['UTF-16BE and no BOM', (text) => Buffer.from(text, 'utf16le').swap16()],
  ])(
    'a folder saved with %s is the same folder, also with a file at the cap',
    async (_, encode) => {
      const box = sandbox()
      const room = 262_144 - Buffer.byteLength(script('full', '//é🌳').content)
      const files = [...filesOf('examples/bug-intake'), script('full', `//é🌳${'x'.repeat(room)}`)]
      await (await box.library()).call('apply', { files })
      save(join(box.folder, 'saved'), files, encode)

      const { changes } = await box.json('apply saved')
      expect(changes.map(({ action }) => action)).toEqual(files.map(() => 'unchanged'))
    },
  )

  test('a file one byte over the cap is refused by file and cap', async () => {
    const box = sandbox()
    save(box.folder, [{ path: 'scripts/big.ts', content: '/'.repeat(262_145) }])
    expect((await box.json('apply .')).error).toMatch(/big\.ts.*262,144 bytes/)
  })
})
