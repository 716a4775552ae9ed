import { expect, test } from 'vitest'
import { sandbox } from '../support/program.js'
import { script, whenRun } from '../support/scripts.js'

test('the terminal lists what waits, answers a question by its number, and retries', async () => {
  const box = sandbox()
  const owner = await box.library()
  const asks = "await ctx.ask('Deploy?')\nawait ctx.ask('Wipe the cache?')\n"
  await owner.call('apply', { files: [script('job', `${asks}throw new Error('A slip')`)] })
  await owner.call('run', { script: 'job', wait: '30s' })
  const printed = async (...args) => {
    const { stdout, stderr } = await box.run(args)
    return stdout + stderr
  }

  expect(await printed('waiting')).toMatch(/Deploy\?[^]*pleach answer 1 '…' --question 1/)
  await printed('answer', '1', 'yes', '--question', '1')
  expect(await printed('continue', '1', '--answer', 'yes')).toMatch(
    /Question 2 asks "Wipe the cache/,
  )
  await printed('continue', '1', '--question', '2', '--answer', 'no')
  await whenRun(owner, 1, 'failed')
  expect(await printed('waiting', 'failed_run')).toContain('[failed_run:1]')
  expect(await printed('dismiss', 'failed_run:1')).toContain('Dismissed 1 notice.')

  await owner.call('apply', { files: [script('job', `${asks}return 'fixed'`)] })
  expect(await printed('retry', '1')).toMatch(/pleach retry 1 .*--version 2/)
  expect(await printed('retry', '1', '--version', '2')).toContain('"fixed"')
  expect(await printed('waiting')).toContain('Nothing waits for you.')
})
