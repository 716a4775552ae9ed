import { once } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { skillFolders } from '../../src/adapters/services/skill-folders/index.js'
import { openWorkspace } from '../../src/composition/index.js'
import { undoneEdits } from '../../src/domain/planning/edit/undone-edits.js'
import { questions } from '../../src/domain/questions/index.js'
import { runs } from '../../src/domain/scripts/runs/run-table.js'
import { runDocuments, runSteps } from '../../src/domain/scripts/runs/runs.js'
import { activeVersion, skillVersions } from '../../src/domain/skills/lifecycle.js'
import { workerOf } from './attempt-team.js'
import { SCRIPT_FOLDER } from './fuzz-arguments.js'
import { sealedOff } from './fuzz-workspace.js'
import { CountingStore } from './growth-store.js'
import { jsonFile, script } from './scripts.js'
import { candidateText, projectInMemory } from './skill-drafts.js'
import { beads } from './tracker-files.js'
import { fakeClock, refusalOf } from './workspace.js'

export const DOT = { filename: 'dot.gif', data: btoa('GIF89a') }
export const FOLDER = [
  ...SCRIPT_FOLDER.filter(({ path }) => !/said|done|shop/.test(path)),
  jsonFile('connections/shop', {
    base_url: 'https://shop.example.com',
    headers: { A: '{credential}' },
  }),
]
export const WORK = {
  diff: [{ path: 'a.txt', added: 1, removed: 0, patch: '+The needle' }],
  log: 'The needle',
  report: 'Done',
  cost_usd: 1,
}
export const YEARLY = '0 9 1 6 *'

/** Time stands still and nothing polls, so that no count depends on the machine's speed. */
function stillClock() {
  const { now, advance } = fakeClock()
  const sleep = async (milliseconds, signal) => {
    if (milliseconds < 50 || signal?.aborted) await setImmediate()
    else await (signal ? once(signal, 'abort') : new Promise(() => {}))
  }
  return { now, advance, sleep }
}

/** A workspace that is opened anew for each piece of work, so that it remembers nothing. */
export function growingWorld(commands) {
  const store = new CountingStore()
  const clock = stillClock()
  const disk = projectInMemory()
  const resetDisk = () => {
    disk.fs.rmSync(`${disk.project}/.pleach`, { recursive: true, force: true })
    disk.write(`${disk.served}/deploy/SKILL.md`, candidateText('Tag it.', ''))
    disk.write(`${disk.served}/deploy/notes.txt`, 'More')
    disk.write(`${disk.held}/fresh/SKILL.md`, candidateText().replace(/deploy|Ship a/g, 'fresh'))
  }
  resetDisk()

  async function open(work) {
    const skills = skillFolders({ fs: disk.fs, project: disk.project })
    const owner = await openWorkspace({ ...sealedOff(), store, clock, skills, commands })
    try {
      return await work(owner)
    } finally {
      await store.idle()
      await owner.close()
    }
  }
  return { store, clock, open, resetDisk }
}

export const create = async (by, more) =>
  (await by.call('creative_create_service', { description: 'The needle 日本', ...more })).id

export const park = async (agent, id, text = 'The agent was here') => {
  const operations = [{ action: 'update', id, description: text }]
  return (await refusalOf(agent.call('creative_batch_service', { operations }))).approval_id
}

export const draft = (by, name, body = 'Be clear.') =>
  by.call('SkillDraft', { name, description: `Write the ${name}`, body }, { remote: true })

export async function activate(owner, name) {
  for (const step of ['evaluate', 'stage']) await owner.call(`skill_${step}`, { name })
  return owner.call('skill_activate', { name })
}

/** A project with a few of everything, and a person and an agent who have a share in it alone. */
export async function plant(owner, store, name) {
  const [guest, agent] = [`${name}-guest`, `${name}-agent`]
  const id = await create(owner, { external_id: name, tags: 'ui' })
  for (const [actor, kind, level] of [
    [guest, 'person', 'admin'],
    [agent, 'agent', 'write'],
  ]) {
    await owner.call('actor_add', { name: actor, kind, access: 'no_access', external_id: actor })
    await owner.call('creative_share', { id, actor, level })
  }
  await owner.call('creative_update_service', { id, description: 'The project with a needle' })

  const leaf = await create(owner, { parent_id: id, tags: 'ui' })
  const sibling = await create(owner, { parent_id: id })
  await create(owner, { parent_id: id, blocked_by: [leaf] })
  await create(owner, { parent_id: id, progress: 1 })
  const { id: topic } = await owner.call('topic_create', { creative_id: id, name: 'Talk' })
  const post = async (more) =>
    (await owner.call('message_post', { topic_id: topic, content: 'The needle', ...more })).id
  const message = await post({ images: [DOT] })
  await post({ content: `@${agent} the needle` })
  await owner.as(guest).call('message_post', { topic_id: topic, content: 'Noted' })

  await owner.call('apply', { files: [...FOLDER, script(name, 'return 1')] })
  await owner.call('file_write', { store: name, name: 'a.txt', data: btoa('text'), last: true })
  await draft(owner, name)
  await activate(owner, name)
  await draft(owner, name, 'Be brief.')
  const { run } = await owner.call('run', { script: name })
  await store.idle()
  return { name, guest, agent, id, leaf, sibling, topic, message, run }
}

async function addMarks(owner, numbers) {
  const parent_id = await create(owner)
  for (const number of numbers)
    await owner.call('activity_seen', {
      until: 1 + number,
      under: await create(owner, { parent_id }),
    })
}

/** Adds `count` of everything, both in the project `large` and beside it. */
export async function grow(owner, store, large, from, count) {
  const numbers = Array.from({ length: count }, (_, index) => from + index)
  const fills = [
    addActors,
    // Before the other tasks, or these would fill the active lane's first page at once.
    addAttempts,
    addTasks,
    addTurns,
    addTalk,
    addApprovals,
    addSkills,
    addScripts,
    addTies,
  ]
  for (const fill of fills) await fill(owner, large, numbers, store)
  await addMarks(owner, numbers)

  // The first pages of the top level then show nothing that grows.
  await owner.call('creative_update_service', { id: large.id, after_id: await create(owner) })
  await owner.call('event_list')
}

async function addTasks(owner, { id, leaf, agent }, numbers, store) {
  const batch = (make) =>
    owner.call('creative_batch_service', { operations: numbers.flatMap(make) })
  const task = (more) => ({ action: 'create', description: 'The needle 日本', tags: 'ui', ...more })
  const changed = (n, change) => [
    task({ parent_id: id, ref: `r${n}` }),
    { action: 'update', id: `$r${n}`, ...change },
  ]
  await batch((n) => [
    task(),
    task({ external_id: `task-${n}` }),
    task({ parent_id: id, priority: 1 }),
  ])
  await batch(() => [
    task({ parent_id: id, progress: 1 }),
    task({ parent_id: id, blocked_by: [leaf] }),
  ])
  await batch((n) => changed(n, { assignee: agent }))
  await batch((n) => changed(n, { archived: true }))
  await batch((n) => changed(n, { action: 'delete' }))
  await batch(() =>
    task({ description: undefined, tags: undefined, parent_id: id, origin_id: leaf }),
  )
  const files = beads(...numbers.map((n) => ({ id: `old-${n}` })))
  await owner.call('tracker_import', { parent_id: id, files })
  for (const n of numbers)
    await owner.call('creative_update_service', { id, description: `The needle, take ${n}` })

  const undone = { author_id: 1, creative_id: leaf, version: 1, replaced_by: 2, created_at: 1 }
  await store.write((tx) =>
    undoneEdits.insert(
      tx,
      numbers.map(() => undone),
    ),
  )
}

async function addTies(owner, { id }, numbers) {
  for (const n of numbers)
    await owner.call('creative_sync', {
      file: `${n}.md`,
      markdown: `- [x] Tied ${n}`,
      parent_id: id,
    })
}

async function addActors(owner, { id }, numbers) {
  for (const n of numbers) {
    await owner.call('actor_add', { name: `person-${n}`, kind: 'person' })
    await owner.call('actor_add', { name: `agent-${n}`, kind: 'agent', access: 'no_access' })
    await owner.call('creative_share', { id, actor: `agent-${n}`, level: 'write' })
    await owner.call('token_create', { for: `agent-${n}`, scope: 'full' })
    await owner.as(`agent-${n}`).call('session_mark')
  }
}

async function addTurns(owner, { id, agent }, numbers) {
  for (const n of numbers) {
    const worker = owner.as(`agent-${n}`)
    const { id: topic_id } = await owner.call('topic_create', { creative_id: id, name: `T${n}` })
    for (const end of [{ error: 'It broke' }, { reply: `@${agent} the needle` }]) {
      const asker = 'error' in end ? owner : owner.as(`person-${n}`)
      await asker.call('message_post', { topic_id, content: `@agent-${n} go on` })
      await worker.call('task_finish', {
        task_id: (await worker.call('task_next')).task_id,
        ...end,
      })
    }
    await owner.call('cron_create', { topic_id, schedule: YEARLY, content: 'Yearly' })

    const creative_id = await create(owner, { parent_id: id })
    await owner.call('trigger_set', { creative_id, agent: `agent-${n}` })
    await create(owner, { parent_id: creative_id })
  }
}

async function addTalk(owner, { topic, guest }, numbers) {
  const post = (content, more) => owner.call('message_post', { topic_id: topic, content, ...more })
  for (const n of numbers) {
    const worker = owner.as(`agent-${n}`)
    await post(`@agent-${n} the needle 日本`, { images: [DOT], once: `post-${n}` })
    await post(`@${guest} the needle, aside. `.padEnd(4100, '.'), { to: [guest] })
    await owner.call('message_delete', { id: (await post('Never mind')).id })
    await worker.call('image_upload', { topic_id: topic, ...DOT })
    await worker.call('message_post', { topic_id: topic, content: 'Noted' })
    await worker.call('creative_ready', { claim: true })
  }
  await owner.call('task_cancel', { topic_id: topic })
}

async function addAttempts(owner, { id }, numbers) {
  for (const n of numbers) {
    const under = await create(owner, { parent_id: id })
    await (await workerOf(owner, `agent-${n}`).take({ under })).submit(true, WORK)
  }
}

async function addApprovals(owner, { sibling }, numbers) {
  for (const n of numbers) {
    const worker = owner.as(`agent-${n}`)
    await owner.call('approval_approve', { id: await park(worker, sibling, `The needle, by ${n}`) })
    await park(worker, sibling)
  }
}

async function addSkills(owner, { name }, numbers, store) {
  await store.write(async (tx) => {
    const { id: _, ...active } = await activeVersion(tx, name)
    const copies = numbers.flatMap((n) => [
      { ...active, name: `skill-${n}`, description: `Number ${n}` },
      { ...active, state: 'draft', version: n + 3 },
    ])
    await skillVersions.insert(tx, copies)
  })
}

async function addScripts(owner, { name, run }, numbers, store) {
  for (const n of numbers) {
    await owner.call('apply', { files: [script(name, `return ${n}`)] })
    await owner.call('file_write', { store: name, name: `${n}.txt`, data: 'AAEC', last: true })
  }
  await owner.call('apply', { files: numbers.map((n) => jsonFile(`stores/s${n}`, {})) })

  // Runs are copied, since driving each would take most of the test's time.
  await store.write(async (tx) => {
    const { id: _, ...asking } = await runs.getKnown(tx, Number(run))
    const kinds = [
      asking,
      { ...asking, status: 'failed', attention: 'failed', wait: { for: 'nothing' } },
      {
        ...asking,
        attention: '',
        wait: { for: 'sleep', until: 0 },
        due_at: asking.created_at + 1e6,
      },
    ]
    const ids = await runs.insert(
      tx,
      numbers.flatMap(() => kinds),
    )
    const { id: ___, ...question } = await questions.first(tx, {
      index: 'run',
      equal: [Number(run)],
    })
    await questions.insert(
      tx,
      ids
        .filter((_id, at) => kinds[at % kinds.length] === asking)
        .map((run_id) => ({ ...question, run_id })),
    )
    const document = await runDocuments.getKnown(tx, Number(run))
    const { id: __, ...step } = await runSteps.first(tx, { index: 'run', equal: [Number(run)] })
    await runDocuments.insert(
      tx,
      ids.map((id) => ({ ...document, id })),
    )
    await runSteps.insert(
      tx,
      ids.map((run_id) => ({ ...step, run_id })),
    )
  })
}
