import { expect, test } from 'vitest'
import { sandbox } from '../support/program.js'
import { eventually, isRunning, until, workplace } from '../support/workers.js'

const GATED = `: > began; ${until('[ -e go ]')}; echo Late; : > printed`
const ENDLESS = `trap ': > ended; exit' TERM; : > began; ${until('false')}`

/** A worker in the middle of a turn. */
async function inTurn(script, flags) {
  const place = await workplace()
  await place.post('Go')
  const worker = await place.start(script, flags)
  await eventually(() => expect(place.has('began')).toBe(true))
  return { ...place, worker }
}

test('the turn of a killed worker runs again, and one reply is posted', async () => {
  const { worker, drain, texts, turns } = await inTurn(GATED, '--lease 3s')
  worker.signal('SIGKILL')
  await drain('echo Again')

  expect(await texts()).toEqual(['Go', 'Again'])
  expect(await turns()).toMatchObject([{ status: 'lapsed' }, { status: 'done', attempt: 2 }])
})

test.each([
  ['ends when asked', ''],
  ['ignores being asked', `trap '' TERM;`],
])(
  'a program that %s ends with its killed worker, and so does what it started',
  async (_, trap) => {
    const { post, start, read } = await workplace()
    await post('Go')
    // Its first act, so the worker has no time to prepare.
    const worker = await start(`${trap} sleep 600 & echo $$ $! > ids; kill -9 $PPID; wait`)
    await worker.ended

    const ids = read('ids').split(' ').map(Number)
    expect(ids).toHaveLength(2)
    await eventually(() => expect(ids.filter(isRunning)).toEqual([]))
  },
)

test.runIf(process.platform === 'linux')(
  'what left the group ends with a program that is cut short, and outlives one that finishes',
  async () => {
    const { post, drain, read } = await workplace()
    const stray = (file) =>
      `setsid sh -c 'echo $$ > ${file}; ${until('false')}' >/dev/null 2>&1 & ${until(`[ -s ${file} ]`)}`
    await post('Finish')
    await drain(`${stray('spared')}; echo Done`)
    await post('Hang')
    await drain(`${stray('ended')}; ${until('false')}`, '--timeout', '1500ms')

    await eventually(() => expect(isRunning(Number(read('ended')))).toBe(false))
    expect(isRunning(Number(read('spared')))).toBe(true)
  },
)

test('a program gets variables whose names no shell would take', async () => {
  const { post, texts, store } = await workplace()
  await post('Go')
  const env = { PLEACH_STORE: store, 'app.log-level': 'a "b" $c' }
  await sandbox().run('work --as bot --drain -- printenv app.log-level', { env })

  expect(await texts()).toEqual(['Go', 'a "b" $c'])
})

test('a worker that was frozen cannot post its late reply', async () => {
  const { owner, worker, drain, texts, write, has } = await inTurn(GATED, '--lease 3s --drain')
  // Frozen while it renews its lease, it would keep the store's write lock from everyone.
  await owner.transaction(async () => worker.signal('SIGSTOP'))
  write('go')
  await eventually(() => expect(has('printed')).toBe(true))
  await drain('echo Again')
  worker.signal('SIGCONT')

  expect((await worker.ended).stdout).toContain('0 done, 0 failed, 1 lost')
  expect(await texts()).toEqual(['Go', 'Again'])
})

test('a cancel ends the program, and nothing is posted but the notice', async () => {
  const { worker, run, texts, has } = await inTurn(ENDLESS, '--drain')
  await run('cancel 1')

  expect((await worker.ended).stdout).toContain('1 lost')
  expect(has('ended')).toBe(true)
  expect(await texts()).toEqual(['Go', expect.stringContaining('was cancelled')])
})

test('a second signal ends the program, and its turn is left to lapse', async () => {
  const { worker, has, turns } = await inTurn(ENDLESS, '--lease 1h')
  worker.signal('SIGINT')
  worker.signal('SIGTERM')

  expect((await worker.ended).stdout).toContain('1 lost')
  expect(has('ended')).toBe(true)
  expect(await turns()).toMatchObject([{ status: 'running' }])
})

test.each([
  ['fails', 'echo Half; echo Broken >&2; exit 3', /exited with code 3\..*\nBroken/],
  ['fails with bytes that are no text', String.raw`printf 'a\0\377' >&2; exit 1`, /code 1/],
  ['hangs', until('false'), /took longer than 1\.5 s/, '1500ms'],
  ['ignores its time-out', `trap '' TERM; ${until('false')}`, /took longer/, '1500ms'],
  ['prints nothing', 'echo', /printed nothing/],
  ['prints without end', 'yes', /printed more than 1,000,000 characters/],
])(
  'a program that %s leaves a notice, and the queue moves on',
  async (_, fault, words, timeout) => {
    const { post, drain, texts } = await workplace()
    await post('First')
    await post('Second')
    const script = `if [ "$PLEACH_TASK" = 1 ]; then ${fault}; else echo Fine; fi`
    const { stdout } = await drain(script, '--timeout', timeout ?? '1m')

    expect(await texts()).toEqual(['First', 'Second', expect.stringMatching(words), 'Fine'])
    expect(stdout).toContain('1 done, 1 failed, 0 lost')
  },
)

test('a program that prints bytes that are no text ends its turn at the first attempt', async () => {
  const { post, drain, turns } = await workplace()
  await post('Go')
  const { stdout } = await drain(String.raw`printf 'a\0\377'`, '--lease', '3s')

  expect(stdout).toContain('0 lost')
  expect(await turns()).toHaveLength(1)
})

test('a process that the program leaves behind does not hold up its reply', async () => {
  const { post, drain, texts } = await workplace()
  await post('Go')
  await drain(`(${until('false')}) & echo Done`)

  expect(await texts()).toEqual(['Go', 'Done'])
})

test('the secrets that a failing program prints are neither logged nor posted', async () => {
  const { post, texts, store } = await workplace()
  await post('Go')
  const env = { PLEACH_STORE: store, PLEACH_SECRET_KEY: 'hush-key' }
  const script = 'echo "key $PLEACH_SECRET_KEY at postgres://ada:hush-word@db/app" >&2; exit 1'
  const args = ['work', '--as', 'bot', '--drain', '--', 'sh', '-c', script]
  const { stdout, stderr } = await sandbox().run(args, { env })

  expect(stdout + stderr).toContain('key [secret] at postgres://ada@db/app')
  expect([stdout, stderr, ...(await texts())].join()).not.toContain('hush')
})
