import { expect, test } from 'vitest'
import { jsonFile, script, scriptWorkspace, whenRun } from '../support/scripts.js'
import { refusalOf } from '../support/workspace.js'

test.each([
  ['for (;;) {}', /over 5 s/],
  ['const all = []; for (;;) all.push(new Array(1e6).fill(1))', /out of memory/],
])('%s fails the run with its reason, while the workspace answers', async (body, reason) => {
  const { owner, run } = await scriptWorkspace()
  await run(body, { wait: undefined })
  await whenRun(owner, 1, 'failed')
  expect(await refusalOf(owner.call('run_wait', { run: 1 }))).toMatchObject({
    code: 'run_failed',
    exit_code: 8,
    error: expect.stringMatching(reason),
  })
})

test('a script that starts itself ends as a failed run', async () => {
  const { owner } = await scriptWorkspace()
  const again = script(
    'again',
    "await ctx.call('topic_message_create', { topic_id: input.topic_id, content: 'again' })",
  )
  await owner.call('apply', {
    files: [again, jsonFile('triggers/loop', { on: 'message', script: 'again' })],
  })
  await owner.call('topic_message_create', { topic_id: 1, content: 'go' })

  expect((await whenRun(owner, 21, 'failed')).error).toContain('starts itself')
  expect((await owner.call('history')).runs).toHaveLength(21)
})
