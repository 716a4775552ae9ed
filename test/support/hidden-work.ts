import { workerOf } from './attempt-team.js'
import { addTask } from './program.js'

export const HIDDEN = 'hedgerow'

/** What would show, in an answer or on a page, if any hidden text or cost did. */
export const TRACES = new RegExp(`${HIDDEN}|77\\.77|79\\.27|987,?654|988,?654`)

export const patchOf = (path: string, lines: string[]) => ({
  path,
  status: 'added',
  added: lines.length,
  removed: 0,
  patch: [
    `diff --git a/${path} b/${path}`,
    'new file mode 100644',
    '--- /dev/null',
    `+++ b/${path}`,
    `@@ -0,0 +1,${lines.length} @@`,
    ...lines.map((line) => `+${line}`),
    '',
  ].join('\n'),
})

/**
 * A project with a part that is shared with `guest`. Work waits for review in it, beside it, and in
 * a corner of it that the guest is kept out of. All that is hidden has the word, and costs 77.77.
 */
export async function hiddenWork(owner) {
  await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
  await owner.call('actor_add', { name: 'cook', kind: 'agent', access: 'write' })
  const cook = workerOf(owner, 'cook')

  const project = await addTask(owner, `Project ${HIDDEN}`)
  const shared = await addTask(owner, 'Shared', { parent_id: project })
  await owner.call('creative_share', { id: shared, actor: 'guest', level: 'read' })

  async function worked(parent_id: number, word: string, cost_usd: number, input_tokens: number) {
    const id = await addTask(owner, `Task ${word}`, { parent_id })
    const attempt = await cook.take({ under: id })
    const diff = [patchOf(`${word}.txt`, [`Line ${word}`])]
    await attempt.submit(true, { diff, report: `Did ${word}`, log: word, cost_usd, input_tokens })
    await owner.call('message_post', { topic_id: id, content: `About ${word}` })
    return id
  }
  const open = await worked(shared, 'open', 1.5, 1000)
  const beside = await worked(project, HIDDEN, 77.77, 987_654)
  const corner = await worked(shared, HIDDEN, 77.77, 987_654)
  await owner.call('creative_share', { id: corner, actor: 'guest', level: 'no_access' })
  return { project, shared, open, hidden: [beside, corner] }
}
