import { expect, test } from 'vitest'
import { addTask, rootTexts, sandbox } from '../support/program.js'

const NAMES = ['north', 'east', 'south', 'west']

test('four commands that start together on a new store all write', async () => {
  const { run, library } = sandbox()
  for (const result of await Promise.all(NAMES.map((name) => run(['add', name])))) {
    expect(result.code).toBe(0)
    expect(result.stderr).toMatch(/^(Created a workspace in .*\n)?$/)
  }
  expect((await rootTexts(await library())).sort()).toEqual(NAMES.toSorted())
})

test('four servers that start together on a new store and keep writing lose nothing', async () => {
  const { mcp, library } = sandbox()
  const agents = await Promise.all(NAMES.map((name) => mcp(['--as', name])))
  const titles = NAMES.map((name) => Array.from({ length: 25 }, (_, at) => `${name} ${at}`))

  await Promise.all(agents.flatMap((agent, at) => titles[at].map((title) => addTask(agent, title))))
  expect((await rootTexts(await library())).sort()).toEqual(titles.flat().sort())
})
