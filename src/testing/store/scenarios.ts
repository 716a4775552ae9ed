import assert from 'node:assert/strict'
import { openWorkspace } from '../../composition/open-workspace.js'
import type { CreativeJson } from '../../domain/planning/index.js'
import type { Workspace } from '../../domain/workspace/index.js'
import { nth } from './fixtures.js'
import type { Rig, StoreCase } from './rig.js'

function start(rig: Rig): Promise<Workspace> {
  return openWorkspace({ store: rig.connect() })
}

async function create(
  workspace: Workspace,
  description: string,
  parent_id?: number,
): Promise<number> {
  return (await workspace.call('creative_create_service', { description, parent_id })).id
}

function outline(entries: readonly CreativeJson[], indent = ''): string[] {
  return entries.flatMap(({ description, progress, children }) => [
    `${indent}${description} ${progress}`,
    ...outline(children, `${indent}  `),
  ])
}

async function tree(
  workspace: Workspace,
  selection: { id?: number; query?: string },
): Promise<string[]> {
  const answer = await workspace.call('creative_retrieval_service', {
    ...selection,
    format: 'json',
  })
  return outline(answer.creatives)
}

/** Every message of the topic, oldest first, put together from small pages. */
async function readTopic(workspace: Workspace, id: number): Promise<string[]> {
  const contents = new Map<number, string>()
  for (let next = {}; ;) {
    const page = await workspace.call('topic_messages', {
      topic_ids: String(id),
      max_chars: 4000,
      format: 'json',
      ...next,
    })
    const topic = nth(page.topics)
    assert.ok('messages' in topic)
    for (const message of topic.messages) {
      contents.set(message.id, (contents.get(message.id) ?? '') + message.content)
    }
    if (!topic.has_more) return [...contents].sort(([a], [b]) => a - b).map(([, text]) => text)

    next = {
      cursor: topic.next_cursor,
      offset: topic.next_offset,
      max_message_id: topic.newest_message_id,
      content_offset: topic.next_content_offset,
    }
  }
}

export const SCENARIO_CASES: readonly StoreCase[] = [
  {
    name: 'progress rolls up, a failed batch leaves nothing, and the tree outlasts a restart',
    async run(rig) {
      const workspace = await start(rig)
      const id = await create(workspace, 'Launch')
      const build = await create(workspace, 'Build', id)
      const parser = await create(workspace, 'Parser', build)
      await create(workspace, 'Printer', build)
      await create(workspace, 'Announce', id)
      await workspace.call('creative_update_service', { id: parser, progress: 1 })

      const batch = workspace.call('creative_batch_service', {
        operations: [
          { action: 'create', parent_id: id, description: 'Never' },
          { action: 'delete', id: parser },
          { action: 'delete', id: parser + 1_000_000 },
        ],
      })
      await assert.rejects(batch, /Operation 3 of 3 failed/)
      await workspace.close()

      assert.deepEqual(await tree(await start(rig), { id }), [
        'Launch 0.25',
        '  Build 0.5',
        '    Parser 1',
        '    Printer 0',
        '  Announce 0',
      ])
    },
  },
  {
    name: 'a topic is read back exactly, page by page, and found by its words',
    async run(rig) {
      const workspace = await start(rig)
      const topic_id = await create(workspace, 'Talk')
      await create(workspace, 'Silence')
      const contents = Array.from({ length: 30 }, (_, at) => `Message ${at}: "é" \\ 😀`)
      contents[11] = `${'A "long" line 😀\n'.repeat(1200)}Größe`
      for (const content of contents)
        await workspace.call('topic_message_create', { topic_id, content })

      assert.deepEqual(await readTopic(workspace, topic_id), contents)
      assert.deepEqual(await tree(workspace, { query: 'GRÖSSE' }), ['Talk 0'])
    },
  },
  {
    name: 'two workspaces that start and write together lose nothing',
    async run(rig) {
      const both = await Promise.all([start(rig), start(rig)])
      const id = await create(nth(both), 'Shared')
      const names = Array.from('abcdefgh')
      await Promise.all(
        names.map(async (name, at) => {
          const workspace = nth(both, at % 2)
          const task = await create(workspace, name, id)
          await workspace.call('topic_message_create', { topic_id: id, content: name })
          if (at < 2) await workspace.call('creative_update_service', { id: task, progress: 1 })
        }),
      )

      const tasks = names.map((name, at) => `  ${name} ${at < 2 ? 1 : 0}`)
      assert.deepEqual((await tree(nth(both), { id })).sort(), [...tasks, 'Shared 0.25'])
      assert.deepEqual((await readTopic(nth(both, 1), id)).sort(), names)
    },
  },
]
