import * as z from 'zod'
import { defineCommand, openWorkspace, type Workspace } from '../src/composition/index.js'
import { postMany } from './bulk-posts.js'
import { titleOf } from './plans.js'

const PROJECTS = 10
const GROUP = 50
const SMALL = 40
const OLD = 1000
const MESSAGES_IN_A_TOPIC = 10

/** The ids of four roots. */
export interface Projects {
  /** A thousand tasks that came before all others. */
  readonly old: number
  /** Forty tasks, with half of the rest before it and half after it. `guest` may write in it. */
  readonly small: number
  /** Forty tasks that came after all others. */
  readonly late: number
  /** The last of ten projects, each with a tenth of the workspace. */
  readonly large: number
}

export const talk = defineCommand({
  name: 'talk',
  description: 'Post in every tenth Main topic of a stretch of Creatives.',
  input: { from: z.int(), count: z.int() },
  kind: 'write',
  run: ({ from, count }, scope) =>
    postMany(scope, count, (at) => ({
      topic_id: from + at - (at % MESSAGES_IN_A_TOPIC),
      content: `Step ${at} is done, and the tests pass.`,
    })),
})

/** Fills a new store with about `size` tasks and as many messages, and adds the agent `guest`. */
export async function seedTeam(store: string, size: number): Promise<Projects> {
  const workspace = await openWorkspace({ store, commands: [talk] })
  const projects = await fillTeam(workspace, size)
  await workspace.close()
  return projects
}

/** For a workspace that has the command `talk`. */
export async function fillTeam(workspace: Workspace, size: number): Promise<Projects> {
  await workspace.call('actor_add', { name: 'worker', kind: 'agent' })
  await workspace.call('actor_add', { name: 'guest', kind: 'agent', access: 'no_access' })

  const old = await addProject(workspace, OLD)
  let [small, large] = [0, 0]
  for (let project = 1; project <= PROJECTS; project++) {
    large = await addProject(workspace, size / PROJECTS)
    if (project === PROJECTS / 2) small = await addProject(workspace, SMALL)
  }
  await workspace.call('creative_share', { id: small, actor: 'guest', level: 'write' })
  return { old, small, large, late: await addProject(workspace, SMALL) }
}

/** Of which five tasks are taken, whatever its size: work in progress goes with the team. */
async function addProject(workspace: Workspace, size: number): Promise<number> {
  const lines = ['# Project']
  for (let task = 1; task <= size; task++) {
    if (task % GROUP === 1) lines.push(`- Group ${task}`)
    lines.push(`  - [${task % 3 === 0 ? 'x' : ' '}] ${titleOf(task)} ${commentOn(task)}`)
  }
  const markdown = lines.join('\n')
  const { tree } = await workspace.call('creative_import_service', { markdown, parent_id: 0 })
  const id = tree[0]?.id ?? 0

  await workspace.call('talk', { from: id, count: size })
  const operations = [1, 2, 4, 5, 7].map(
    (task) => ({ action: 'update', id: id + 1 + task, assignee: 'worker' }) as const,
  )
  await workspace.call('creative_batch_service', { operations })
  return id
}

/** A tenth have the tag `ui`, about a tenth are urgent, and a tenth wait for the one before. */
function commentOn(task: number): string {
  const facts = {
    id: task,
    ...(task % 10 === 4 && { tags: ['ui'] }),
    ...(task % 11 === 6 && { priority: 1 }),
    ...(task % 10 === 9 && { blocked_by: [task - 1] }),
  }
  return `<!-- pleach ${JSON.stringify(facts)} -->`
}
