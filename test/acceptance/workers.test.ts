import { describe, expect, test } from 'vitest'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { numbers } from '../support/topic-team.js'
import { eventually, LABELS, until, workplace } from '../support/workers.js'

describe.each([
  ['SQLite', () => undefined, true],
  ['Postgres', tempPostgresUrl, POSTGRES],
])('on %s', (_, newStore, isThere) => {
  test.skipIf(!isThere)(
    'four workers answer 1,000 messages in 50 topics, in order and one turn of a topic at a time',
    async () => {
      const { topic, addTopic, post, start, turns, texts, read } = await workplace(newStore())
      const topics = [topic]
      while (topics.length < 50) topics.push(await addTopic())
      // No turn ends before each of the four workers is in one.
      const script = `read _ _ _ _ _ topic _; echo "$topic in" >> log; : > up.$PPID
        ${until('set -- up.*; [ $# = 4 ]')}; ${LABELS}; echo "$topic out" >> log`
      const ask = async (rounds) => {
        for (const round of rounds) for (const id of topics) await post(`ask-${round}`, id)
      }

      // Most wait and merge, which keeps the turns few. The rest arrive while turns run.
      await ask(numbers(18))
      const workers = await Promise.all(numbers(4).map(() => start(script)))
      await eventually(() => expect(read('log')).toContain('out'))
      await ask([19, 20])
      await eventually(async () => expect(await turns('open')).toEqual([]))
      for (const worker of workers) worker.signal('SIGTERM')
      for (const { ended } of workers) {
        expect(await ended).toMatchObject({
          code: 0,
          stdout: expect.stringMatching(/^Turns: [1-9]\d* done, 0 failed, 0 lost/),
        })
      }

      const log = read('log').split('\n')
      expect(log.slice(0, 4).join()).toMatch(/^(\d+ in,?){4}$/)
      for (const id of topics) {
        const replies = (await texts(id)).filter((text) => !text.startsWith('ask-'))
        expect(replies.join('\n').split('\n')).toEqual(numbers(20).map((round) => `got-${round}`))
        expect(log.filter((line) => line.startsWith(`${id} `))).toEqual(
          replies.flatMap(() => [`${id} in`, `${id} out`]),
        )
      }
    },
  )
})

test('--drain answers the waiting messages of a topic in one turn, and stops', async () => {
  const { post, drain, texts } = await workplace()
  await post('ask-1')
  await post('ask-2')

  expect(await drain(LABELS)).toMatchObject({
    code: 0,
    stdout: 'Turns: 1 done, 0 failed, 0 lost.\n',
  })
  expect(await texts()).toEqual(['ask-1', 'ask-2', 'got-1\ngot-2'])
})

test('--parallel runs that many topics at once, and no more', async () => {
  const { post, addTopic, drain, turns, write } = await workplace()
  for (const job of numbers(4)) await post(`Job ${job}`, await addTopic())
  const ended = drain(`${until('[ -e go ]')}; echo Done`, '--parallel', '3')

  await eventually(async () => expect(await turns('running')).toHaveLength(3))
  const [{ lease_expires_at }] = await turns('running')
  await eventually(async () =>
    expect((await turns('running'))[0].lease_expires_at).not.toBe(lease_expires_at),
  )
  expect(await turns('ready')).toHaveLength(1)
  write('go')
  expect((await ended).stdout).toContain('4 done')
})

test('the program knows its store, agent and turn, and can call pleach from any folder', async () => {
  const { post, drain, texts, store, topic } = await workplace()
  const [{ task_id }] = (await post('Go')).dispatched
  await drain('echo "$PLEACH_STORE $PLEACH_AS $PLEACH_TASK"; cd /; pleach tasks')

  expect((await texts())[1].split('\n')).toEqual([
    `sqlite:${store} bot ${task_id}`,
    expect.stringContaining(`[${task_id}] running: bot in topic ${topic}, 1 message, started `),
  ])
})

test('arguments reach the program as they are, through no shell', async () => {
  const { post, run, texts } = await workplace()
  const words = ['$HOME; echo *', '--json', '--help', '', '--', '007', '-']
  await post('Go')
  await run(['work', '--as', 'bot', '--drain', '--', 'printf', '<%s>', ...words])

  expect(await texts()).toEqual(['Go', words.map((word) => `<${word}>`).join('')])
})

test.each([
  ['work --as bot -- no-such-program', /no program "no-such-program"/],
  ['work --as bot', /COMMAND/],
  ['work -- cat', /--as NAME/],
  ['work claude', /--agent claude/],
  ['work --agent claude --model opus', /go after --/],
  ['work --as bot --lease 10ms -- cat', /lease.*must be a time/],
])('pleach %s is refused, and takes no turn', async (line, words) => {
  const { post, run, turns } = await workplace()
  await post('Go')
  const { code, stderr } = await run(line)

  expect(stderr).toMatch(words)
  expect(code).not.toBe(0)
  expect(await turns()).toMatchObject([{ status: 'ready' }])
})

test('pleach tasks lists the open turns, and the ended ones of a topic when asked', async () => {
  const { owner, post, run, topic, addTopic } = await workplace()
  const other = await addTopic()
  await post('One')
  await post('Two', other)
  await owner.call('task_cancel', { task_id: 1 })

  expect((await run('tasks')).stdout).toBe(`[2] ready: bot in topic ${other}, 1 message\n`)
  expect((await run(`tasks ${topic} --status all`)).stdout).toMatch(/^\[1\] cancelled: bot .*\n$/)
})
