import { describe, expect, it, vi } from 'vitest'
import { runTerminal } from '../../src/adapters/frontends/cli/index.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { changedFile, LATER, recordsWorkspace } from '../support/record-calls.js'

async function terminalWorkspace() {
  const w = await recordsWorkspace()
  const host = {
    commands: COMMANDS,
    isAgentShell: () => false,
    open: () => ({ call: w.call, close: async () => {} }),
  }

  const pleach = async (argv: unknown[], isTTY = false) => {
    const written = { stdout: '', stderr: '' }
    const spies = (['stdout', 'stderr'] as const).map((name) => {
      const write = (text, done) => {
        written[name] += text
        done?.()
      }
      return vi.spyOn(process, name, 'get').mockReturnValue({ isTTY, write, on: () => {} })
    })
    vi.stubEnv('NO_COLOR', '').stubEnv('FORCE_COLOR', '').stubEnv('TERM', 'xterm')
    const code = await runTerminal(argv.map(String), host)
    for (const spy of spies) spy.mockRestore()
    vi.unstubAllEnvs()
    return { ...written, code }
  }
  return { ...w, pleach, id: await w.add('Add a cart') }
}

describe('pleach review', () => {
  it('lists what waits, shows the work, and approves it', async () => {
    const { pleach, take, id } = await terminalWorkspace()
    expect((await pleach(['review'])).stdout).toBe('No work waits for you.\n')
    await (await take(id)).submit({ report: 'It adds up.', cost_usd: 0.4 }, { output: '3 passed' })

    expect((await pleach(['review'])).stdout).toContain(
      `[${id}] "Add a cart" waits for your review.`,
    )
    const { stdout } = await pleach(['review', id])
    for (const part of ['> It adds up.', 'The check passed', '> 3 passed', 'a.ts  +1', '$0.40'])
      expect(stdout).toContain(part)
    expect((await pleach(['review', id, '--approve'])).stdout).toContain('landing')
  })

  it('prints a verdict that holds only for the commit that it showed', async () => {
    const { pleach, take, id } = await terminalWorkspace()
    const approval = async () =>
      /Approve it: pleach (.*)/.exec((await pleach(['review', id])).stdout)[1].split(' ')
    await (await take(id)).submit()
    const early = await approval()
    await pleach([
      'review',
      id,
      '--send-back',
      'Nearly',
      '--on',
      'a.ts:1: Why: this?',
      '--on',
      'b.ts: Missing',
    ])
    const again = await take(id)
    expect(again.attempt.feedback.text).toBe('Nearly\n\na.ts:1: Why: this?\nb.ts: Missing')
    await again.submit({ commit: LATER })

    expect((await pleach(early)).stderr).toContain('Look at it again first')
    expect((await pleach(['review', id, '--approve'])).stderr).toContain('name the commit')
    expect((await pleach(await approval())).code).toBe(0)
  })

  it.each([
    [['--approve', '--send-back', 'No'], 'either'],
    [['--commit', LATER], 'either'],
    [['--send-back', ''], 'what has to change'],
    [['--send-back', 'No', '--on', 'just text'], 'FILE:LINE'],
  ])('refuses %j', async (flags, cause) => {
    const { pleach, take, id } = await terminalWorkspace()
    await (await take(id)).submit()
    expect((await pleach(['review', id, ...flags])).stderr).toContain(cause)
  })
})

describe('pleach diff', () => {
  it('is just the patch in a pipe, and coloured on a terminal', async () => {
    const { pleach, take, id } = await terminalWorkspace()
    const text = [
      changedFile('dos.txt', ['one\r']),
      changedFile('long.ts', Array(9000).fill('say("hi", "there")')),
    ]
    await (await take(id)).submit({ diff: [...text, { ...changedFile('logo.png'), binary: true }] })

    const piped = await pleach(['diff', id])
    expect(piped.stdout).toBe(text.map(({ patch }) => patch).join(''))
    expect(piped.stderr).toMatch(/logo.png is binary. See it with: git diff \w+ \w+ -- logo.png/)
    expect((await pleach(['diff', id, 'dos.txt'], true)).stdout).toContain('\x1b[32m+one␍\x1b[0m')
  })
})

describe('pleach attempts', () => {
  it('lists, shows, and follows the log until the attempt is stopped', async () => {
    const { pleach, take, call, add, id } = await terminalWorkspace()
    const task = await add('Sum it', id)
    await (await take(task)).log('Reading the tests\n')
    expect((await pleach(['attempts'])).stdout).toContain('Sum it: working, round 1 of 3')
    expect((await pleach(['attempts', id])).stdout).toContain('Sum it: working')
    expect((await pleach(['attempts', task])).stdout).toContain(
      `pleach attempts ${task} --attempt 1 --log`,
    )
    expect((await pleach(['attempts', task, '--log'])).stdout).toBe('Reading the tests\n')

    const [followed] = await Promise.all([
      pleach(['attempts', task, '--follow']),
      call('attempt_stop', { id: task, retry: true }),
    ])
    expect(followed).toMatchObject({
      stdout: 'Reading the tests\n',
      stderr: 'Attempt 1 has ended: abandoned.\n',
    })
    await take(task)
    expect((await pleach(['stop', task, 'Wrong way'])).stdout).toContain('on hold')
  })
})

it("lets no escape sequence of an agent's reach a terminal", async () => {
  const { pleach, take, id } = await terminalWorkspace()
  const text = 'a\x1b[2J\x1bc\x9b2J\u202eb'
  const { log, submit } = await take(id)
  await log(text)
  await submit(
    {
      report: text,
      diff: [
        { ...changedFile(text, [text]), status: text },
        { ...changedFile(text), binary: true },
      ],
    },
    { output: text },
  )

  for (const isTTY of [true, false]) {
    for (const argv of [
      ['review'],
      ['diff'],
      ['diff', '--stat'],
      ['attempts'],
      ['attempts', '--log'],
    ]) {
      const { stdout, stderr, code } = await pleach([...argv, id], isTTY)
      expect(code).toBe(0)
      // oxlint-disable-next-line no-control-regex -- only our own colours may be there
      expect((stdout + stderr).replace(/\x1b\[\d+m/g, '')).not.toMatch(/[\x1b\x9b\u202e]/)
    }
  }
})
