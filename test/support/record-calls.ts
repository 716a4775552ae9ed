import { BASE, WORK } from './context-calls.js'
import { fakeClock, testWorkspace } from './workspace.js'

export const LATER = 'e'.repeat(40)

export function changedFile(path: string, lines = ['new']) {
  const header = `diff --git a/${path} b/${path}\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n`
  const patch = header + lines.map((line) => `+${line}\n`).join('')
  return { path, status: 'added', added: lines.length, removed: 0, patch }
}

/** A workspace whose agents take attempts through their steps with no git, for a person to review. */
export async function recordsWorkspace() {
  const clock = fakeClock()
  const workspace = await testWorkspace({ clock })
  const { call } = workspace
  for (const name of ['bot', 'mute'])
    await call('actor_add', { name, kind: 'agent', access: 'write' })

  const add = async (description: string, parent_id?: number, more = {}) =>
    (await call('creative_create_service', { description, parent_id, ...more })).id

  const person = async (name: string, shares: Record<number, string> = {}) => {
    await call('actor_add', { name, kind: 'person', access: 'no_access' })
    for (const [id, level] of Object.entries(shares))
      await call('creative_share', { id, actor: name, level })
    return workspace.as(name)
  }

  const take = async (under: number, { agent = 'bot', ...more } = {}) => {
    const worker = workspace.as(agent)
    const policy = { place: 'here', into: 'main', review: 'person', has_check: true }
    const { attempt, token } = await worker.call('attempt_next', { ...policy, under, ...more })
    const lease = { id: attempt.id, token }
    const report = (outcome: string, rest = {}) =>
      worker.call('attempt_report', { ...lease, outcome, ...rest })
    const submit = async ({ commit = WORK, ...worked } = {}, checked = {}) => {
      const diff = [changedFile('a.ts')]
      await report('worked', {
        commit,
        base: BASE,
        changed: true,
        report: 'Done.',
        diff,
        ...worked,
      })
      await report('checked', { commit, passed: true, ...checked })
    }
    const log = (text: string) => worker.call('attempt_heartbeat', { ...lease, log: text })
    return { attempt, report, submit, log }
  }

  return { workspace, clock, call, add, person, take }
}
