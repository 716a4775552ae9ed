import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { addTask, sandbox } from '../support/program.js'

const PLAN = `# Launch

Out by spring.

## Build

- [ ] Parser
- [x] Lexer

## Ship

- [ ] Changelog
- [ ] Tag
`

test('an imported plan shows as a tree, and completing a task moves its ancestors', async () => {
  const { folder, store, run } = sandbox()
  writeFileSync(join(folder, 'plan.md'), PLAN)

  const imported = await run('import plan.md')
  expect(imported).toMatchObject({ code: 0, stderr: `Created a workspace in ${store}\n` })
  expect(imported.stdout).toContain('Imported 4 tasks')
  expect(imported.stdout).toContain('Launch (25%)')

  const [, parser] = /\[(\d+)\] Parser/.exec(imported.stdout)
  expect((await run(['done', parser])).stdout).toMatch(/Build \(100%\)\n.*Launch \(50%\)/)
  expect((await run('tree')).stdout.replace(/\[\d+\] /g, '').split('\n')).toEqual([
    'Launch (50%)',
    '├─ ✓ Build (100%)',
    '│  ├─ ✓ Parser',
    '│  └─ ✓ Lexer',
    '└─ Ship (0%)',
    '   ├─ ○ Changelog',
    '   └─ ○ Tag',
    '',
  ])
})

test('an MCP client posts 300 messages and reads them back exactly, at any budget', async () => {
  const mcp = await sandbox().mcp()
  const creative_id = await addTask(mcp)
  const { id } = await mcp.call('topic_create', { creative_id, name: 'Review' })

  const passage = 'She said "ship it" 🚀👩‍💻\n\n> it\'s \\ done\nMore: topic_messages {}\n'
  const long = `${passage.repeat(3000).slice(0, 149_999).toWellFormed()}.`
  const sent = Array.from({ length: 300 }, (_, at) => (at === 120 ? long : `"${at}" 🌱\nof 300`))
  expect(long).toHaveLength(150_000)
  for (const content of sent) await mcp.call('topic_message_create', { topic_id: id, content })

  for (const max_chars of [1000, 40_000]) {
    for (const [format, readPage] of Object.entries({ json: jsonPage, markdown: markdownPage })) {
      const texts = new Map()
      for (let args = { topic_ids: id, max_chars, format }; args;) {
        const page = await mcp.text('topic_messages', args)
        expect(page.length).toBeLessThanOrEqual(max_chars)

        const { pieces, next } = readPage(page, args)
        for (const piece of pieces) texts.set(piece.id, (texts.get(piece.id) ?? '') + piece.content)
        args = next
      }
      expect([...texts].sort(([a], [b]) => a - b).map(([, text]) => text)).toEqual(sent)
    }
  }
})

function jsonPage(page, args) {
  const [topic] = JSON.parse(page).topics
  const next = topic.has_more && {
    ...args,
    offset: topic.next_offset,
    cursor: topic.next_cursor,
    content_offset: topic.next_content_offset,
    max_message_id: topic.newest_message_id,
  }
  return { pieces: topic.messages, next }
}

function markdownPage(page) {
  const pieces = [...page.matchAll(/^### \[(\d+)\].*((?:\n> .*)+)/gm)].map(([, id, quoted]) => ({
    id: Number(id),
    content: quoted.replaceAll('\n> ', '\n').slice(1),
  }))
  const more = /^More: topic_messages (.*)$/m.exec(page)
  return { pieces, next: more && JSON.parse(more[1]) }
}
