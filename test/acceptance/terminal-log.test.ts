import { expect, test } from 'vitest'
import { addTask, sandbox, stepsIn } from '../support/program.js'

async function twoProjects() {
  const box = sandbox()
  const owner = await box.library()
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const [garden, shed] = [await addTask(owner, 'Garden'), await addTask(owner, 'Shed')]
  const log = async (flags = '') => (await box.run(`log ${flags}`.trim())).stdout
  return { box, bot: owner.as('bot'), owner, garden, shed, log }
}

test('log says what is new, once, and --since says it again', async () => {
  const { box, bot, garden, shed, log } = await twoProjects()
  expect(await log()).toContain(`[${garden}] Garden`)
  const quiet = await log()
  expect(quiet).toContain('Nothing has happened since you last looked')

  await bot.call('message_post', { topic_id: shed, content: 'Painted \x1b[31mred' })
  expect((await box.json('log')).tasks).toHaveLength(1)
  const news = await log()
  expect(news).toMatch(/Shed\n.*bot wrote: "Painted/)
  expect(news).not.toMatch(/Garden|\x1b/)
  expect(await log()).toContain('Nothing has happened')

  expect(await log('--since 1h')).toMatch(/Shed[^]*Garden/)
  expect((await box.shell(stepsIn(quiet)[0])).stdout).toContain('Garden')
})

test('log narrows to a subtree, pages, and with an id alone gives its history', async () => {
  const { box, bot, garden, shed, log } = await twoProjects()
  for (const content of ['One', 'Two']) await bot.call('message_post', { topic_id: shed, content })

  for (const flags of [`--under ${garden}`, `${garden} --since 1d`])
    expect(await log(flags)).toMatch(/^\[\d+\] Garden\n.*owner added it\n$/)
  const newest = await log('--limit 1')
  expect(newest).toMatch(/"Two"\n.*pleach log/)
  // What was not shown stays new, until the last page has been.
  expect(await log('--limit 1')).toBe(newest)
  expect((await box.shell(stepsIn(newest)[0])).stdout).toMatch(/^(?![^]*"Two")[^]*"One"/)
  expect(await log()).toContain('Nothing has happened')
  expect(await box.json(`log ${garden}`)).toHaveProperty('history')

  for (const flags of ['--since lately', `${garden} --under ${shed}`, '--under 99'])
    expect((await box.run(`log ${flags}`)).code, flags).toBeGreaterThan(1)
})

test("an agent's brief suggests the terminal's own commands", async () => {
  const { box, owner, garden } = await twoProjects()
  await owner.call('creative_update_service', { id: garden, assignee: 'bot' })
  await owner.call('creative_complete', { ids: [garden] })
  const { stdout } = await box.run('brief --as bot')
  expect(stdout).toContain('pleach topic mark-read')
  expect(stdout).not.toContain('meta_tool')
})
