import fc from 'fast-check'
import { expect, test } from 'vitest'
import { PleachError } from '../../src/composition/index.js'
import { topicTeam } from '../support/topic-team.js'
import { dump } from '../support/workspace.js'
import { intents, operationsOf, pick, picked, weighted } from './tree-model.js'

const WEIGHTS = { create: 6, link: 2, complete: 2, move: 3, archive: 1, note: 1, delete: 2 }

/** Each takes a way to pick an id out of a table, and gives a call. */
const OTHERS = [
  (id) => ['creative_update_service', { id: id('creatives'), blocked_by: [id('creatives', 1)] }],
  (id) => ['creative_update_service', { id: id('creatives'), tags: ['UI', 'bug'] }],
  (id) => ['creative_update_service', { id: id('creatives'), hold: 'wait' }],
  (id) => ['creative_undelete', { id: id('trashings') }],
  () => ['creative_ready', { claim: true }],
  (id) => ['message_post', { topic_id: id('topics'), content: 'Hello' }],
  (id) => ['message_post', { topic_id: id('topic_reads', 0, 'topic_id'), content: 'Again' }],
  (id) => ['message_post', { topic_id: id('topics'), content: 'é'.repeat(4100), to: ['bot'] }],
  (id) => ['message_edit', { id: id('messages'), content: 'Edited' }],
  (id) => ['message_delete', { id: id('messages') }],
  (id) => ['move_message', { id: id('messages'), topic_id: id('topics', 1) }],
  (id) => ['insert_message', { topic_id: id('topics'), content: 'Note', kind: 'notice' }],
  (id) => ['topic_mark_read', { topic_id: id('messages', 0, 'topic_id') }],
  (id) => [
    'topic_branch',
    { source_topic_id: id('messages', 0, 'topic_id'), comment_ids: [id('messages')] },
  ],
  (id) => ['topic_create', { creative_id: id('creatives') }],
  (id) => ['topic_move', { topic_id: id('side_topics'), creative_id: id('creatives', 1) }],
  (id) => ['purge', { message_id: id('messages') }],
  () => ['purge', { trash: true }],
]

const step = fc.record({
  intent: weighted(intents, WEIGHTS),
  others: fc.array(fc.tuple(pick, pick, pick, pick), { minLength: 3, maxLength: 3 }),
})

test('doctor finds nothing after any history', async () => {
  const worked = new Set()
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 30, maxLength: 30 }),
    async (script) => {
      const { owner, editor, bot } = await topicTeam()
      const attempt = (who, name, args) =>
        who.call(name, args).then(
          () => worked.add(name),
          (error) => {
            if (!(error instanceof PleachError) || error.code === 'internal') throw error
          },
        )

      for (const [label, { intent, others }] of script.entries()) {
        const tables = await dump(owner.store)
        tables.side_topics = tables.topics.filter(({ role }) => role === 'ordinary')
        const operations = operationsOf(tables.creatives, intent, label)
        await attempt(owner, 'creative_batch_service', { operations })
        for (const [kind, actor, ...at] of others) {
          const id = (table, which = 0, column = 'id') =>
            picked(tables[table], at[which])?.[column] ?? 1
          const [name, args] = picked(OTHERS, kind)(id)
          const canMove = (await dump(owner.store)).messages.some((row) => row.id === args.id)
          if (name !== 'move_message' || canMove)
            await attempt(picked([owner, owner, editor, bot], actor), name, args)
        }
        expect((await owner.call('doctor')).problems).toEqual([])
      }
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 5, endOnFailure: true })
  expect([...worked]).toEqual(expect.arrayContaining(OTHERS.map((call) => call(() => 1)[0])))
})
