import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { blocksOf } from '../support/manual.js'
import { clientSandbox, type Turn } from './support/sandbox.js'

const blocks = blocksOf('docs/dispatch.md', 'sh')
const blockWith = (words: string) => blocks.find((block) => block.includes(words))

/** As a model does, for a tool that may not be listed. */
const run = (turn: Turn, tool_name: string, args: object) =>
  turn.json('meta_tool', { action: 'run', tool_name, arguments: args })

async function coordinate(turn: Turn) {
  const { creatives } = await turn.json('creative_retrieval_service', { id: 3, format: 'json' })
  const asked = []
  for (const [at, part] of creatives[0].children.entries()) {
    const primary_agent = `worker-${at + 1}`
    const { id: topic_id } = await run(turn, 'topic_create', {
      creative_id: part.id,
      primary_agent,
    })
    const content = `Your part is number ${at + 1}.`
    const { id: after_id } = await turn.json('topic_message_create', { topic_id, content })
    asked.push({ topic_id, after_id })
  }

  const replies = []
  for (const { topic_id, after_id } of asked) {
    let waited
    do waited = await run(turn, 'topic_wait', { topic_id, after_id, wait: 30 })
    while (waited.newest_message_id === null)
    const args = { topic_ids: String(topic_id), limit: 1, format: 'json' }
    const [{ author, content }] = (await turn.json('topic_messages', args)).topics[0].messages
    replies.push(`${author}: ${content}`)
  }
  return `In sum: ${replies.join(' ')}`
}

async function doPart(turn: Turn) {
  const [, part] = /Your part is number (\d)/.exec(turn.prompt)
  await turn.write(`part-${part}.txt`, `${turn.client}\n`)
  const [, name] = /\] (\S+): agent/.exec((await turn.shell('pleach whoami')).text)
  return `${turn.client} did it as ${name}.`
}

test("the manual's fan-out runs word for word", async () => {
  const box = await clientSandbox()
  cpSync('examples/plan.md', join(box.repo, 'examples/plan.md'))
  box.model.script = (turn) =>
    turn.prompt.includes('@coordinator') ? coordinate(turn) : doPart(turn)

  await box.must(['bash', '-ec', blockWith('pleach import')])
  const { output } = box.start(['bash', '-ec', blockWith('@coordinator')])

  await expect
    .poll(() => output.stderr.match(/^Turn \d+ in topic \d+: .{4}/gm) ?? [], { timeout: 240_000 })
    .toHaveLength(4)
  box.model.rethrow()
  expect(output.stderr).not.toMatch(/: failed|denied/)
  await expect
    .poll(() => output.stdout)
    .toContain(
      'In sum: worker-1: codex did it as worker-1. worker-2: gemini did it as worker-2. worker-3: opencode did it as worker-3.',
    )
  const parts = [1, 2, 3].map((part) => readFileSync(join(box.repo, `part-${part}.txt`), 'utf8'))
  expect(parts).toEqual(['codex\n', 'gemini\n', 'opencode\n'])
})
