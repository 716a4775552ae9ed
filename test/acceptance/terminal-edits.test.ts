import { expect, test } from 'vitest'
import { addTask, sandbox, stepsIn } from '../support/program.js'

async function withAgent() {
  const box = sandbox()
  const workspace = await box.library()
  await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
  const id = await addTask(workspace, 'Draft')
  const botEdits = (changes) =>
    workspace.as('bot').call('creative_update_service', { id, ...changes })
  return { ...box, id, botEdits }
}

test("an edit warns of another's text, show prints the version, and revert goes back", async () => {
  const { run, id, botEdits } = await withAgent()
  await botEdits({ description: 'Theirs', tags: 'ui' })

  const { stderr } = await run(`edit ${id} Mine --add-tags docs`)
  expect(stderr).toContain('Warning: This replaced text that bot wrote')
  expect((await run(`show ${id}`)).stdout).toContain('Mine (0%) #ui #docs version 3')
  expect((await run(`revert ${id} 2`)).stdout).toContain(`[${id}] Theirs`)
})

test("completing another's task warns once, alone or in a batch, and can be taken back", async () => {
  const { run, shell, id, botEdits } = await withAgent()
  await botEdits({ assignee: 'me' })

  const { stdout, stderr } = await run(`done ${id}`)
  expect(stderr.match(/Warning: bot had/g)).toHaveLength(1)
  expect(stepsIn(stdout)).toEqual([`pleach undone ${id}`])
  expect((await shell(stepsIn(stdout)[0])).stdout).toContain('which bot has again')

  const operations = JSON.stringify([{ action: 'update', id, progress: 1 }])
  const batch = await run(['creative_batch_service', '--operations', operations])
  expect(batch.stderr.match(/Warning: bot had/g)).toHaveLength(1)
})
