import fc from 'fast-check'
import { openWorkspace } from 'pleach'
import { awkwardText, commandSequence, markdownPlan, runCommands } from 'pleach/testing'
import { expect, test } from 'vitest'

const RUNS = { seed: 1, numRuns: 10 }

/** The host's code under test: a workspace that keeps a log of one line for each change. */
async function audited() {
  const log: string[] = []
  const workspace = await openWorkspace({
    store: 'memory:',
    onChange: ({ command, arguments: args }) => void log.push(`${command} ${JSON.stringify(args)}`),
  })
  return { workspace, log }
}

test('whatever a team does, the log has each message that was posted', async () => {
  await fc.assert(
    fc.asyncProperty(commandSequence(), async (calls) => {
      const { workspace, log } = await audited()
      const outcomes = await runCommands(workspace, calls)
      await workspace.close()

      const posts = outcomes.filter((one) => one.name === 'topic_message_create' && 'answer' in one)
      expect(log.filter((line) => line.startsWith('topic_message_create'))).toHaveLength(
        posts.length,
      )
    }),
    RUNS,
  )
})

test('no text breaks a line of the log in two', async () => {
  await fc.assert(
    fc.asyncProperty(awkwardText(), markdownPlan(), async (description, markdown) => {
      const { workspace, log } = await audited()
      const { id } = await workspace.call('creative_create_service', { description })
      await workspace.call('creative_import_service', { parent_id: id, markdown })
      await workspace.close()

      expect(log.join('\n').split('\n')).toHaveLength(2)
    }),
    RUNS,
  )
})
