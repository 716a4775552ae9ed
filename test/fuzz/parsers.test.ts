import { isDeepStrictEqual } from 'node:util'
import { expect, test } from 'vitest'
import { skillFolders } from '../../src/adapters/services/skill-folders/index.js'
import { mutateCursor, mutateFolder, SCRIPT_FOLDER } from '../support/fuzz-arguments.js'
import { faultLog, mutateFile, seededDice, times } from '../support/fuzz-dice.js'
import { restoredWorkspace } from '../support/fuzz-workspace.js'
import { candidateText, projectInMemory } from '../support/skill-drafts.js'
import { backlogTask, beads, taskMaster } from '../support/tracker-files.js'
import { dump } from '../support/workspace.js'

const WHEN = '2025-01-02T03:04:05Z'
const COMMENT = { author: 'a', text: 'Seen', created_at: WHEN }
const SUBTASKS = [
  { id: 1, title: 'Part', status: 'done' },
  { id: 2, title: 'Rest', dependencies: [1, '2.1'] },
]
const FRONT = `status: To Do\nlabels: [ui]\npriority: high\nassignee:\n  - '@builder'\ncreated_date: '2025-01-02 03:04'\nordinal: 1`
const CRITERIA = '## Description\n\nText\n\n## Acceptance Criteria\n\n- [x] #1 One\n- [ ] #2 Two\n'
const PLAN = `---\ntitle: Plan\n---\n# Plan\n\nIntro <b>bold</b>\n\n- [ ] One\n  - [x] Two\n    > quoted\n1. [ ] Three\n\n## More\n\n\`\`\`js\ncode\n\`\`\`\n\n| a | b |\n| - | - |\n`

const tracker = (files) => async () => (dice) => [
  'tracker_import',
  { parent_id: 7, files: mutateFolder(dice, files) },
]

/** Each looks at a workspace, and gives a maker of calls with a mutated sample. */
const SAMPLES = {
  'a Beads file': tracker(
    beads(
      { id: 'a', issue_type: 'epic', labels: ['ui'], priority: 1, description: 'Text' },
      { id: 'a.1', under: ['a'], status: 'closed', closed_at: WHEN, comments: [COMMENT] },
      { id: 'b', after: ['a.1'], assignee: 'builder', created_at: WHEN, defer_until: WHEN },
    ),
  ),
  'a Task Master file': tracker(
    taskMaster({
      master: {
        tasks: [
          { id: 1, title: 'One', status: 'pending', priority: 'high', subtasks: SUBTASKS },
          { id: 2, title: 'Two', details: 'Text', dependencies: [1], subtasks: SUBTASKS },
        ],
      },
    }),
  ),
  'a Backlog.md folder': tracker([
    backlogTask('tasks', 'task-1', 'One', FRONT, CRITERIA),
    backlogTask('completed', 'task-2', 'Two', 'parent_task_id: task-1\ndependencies: [task-3]'),
    backlogTask('drafts', 'task-3', 'Three', 'milestone: m-1'),
  ]),
  'a Markdown plan': async (owner) => {
    const plans = [PLAN, (await owner.call('creative_export', { id: 7 })).markdown]
    return (dice) => [
      'creative_import_service',
      { parent_id: 7, markdown: mutateFile(dice, dice.pick(plans)) },
    ]
  },
  'a script folder': async () => (dice) => ['apply', { files: mutateFolder(dice, SCRIPT_FOLDER) }],
}

test.each(Object.keys(SAMPLES))(
  '%s with faults is read, or refused with no change',
  async (kind) => {
    const dice = seededDice()
    const faults = faultLog()
    const outcomes = new Set()
    for (let round = 0; round < times(2); round++) {
      const owner = await restoredWorkspace()
      const mutated = await SAMPLES[kind](owner)
      for (let step = 0; step < 20; step++) {
        const [name, args] = mutated(dice)
        const before = await dump(owner.store)
        const { refusal } = await faults.attempt(args, () => owner.call(name, args))
        if (refusal && !isDeepStrictEqual(await dump(owner.store), before))
          faults.note(`A refusal changed the store: ${refusal.error}`, args)
        outcomes.add(refusal?.code ?? 'read')
      }
      for (const name of ['describe', 'creative_export', 'brief'])
        await faults.attempt(name, () => owner.call(name))
      expect((await owner.call('doctor')).problems).toEqual([])
    }
    expect(faults.list().join('\n')).toBe('')
    expect(outcomes).toContain('read')
  },
)

const PAGED = {
  creative_ready: { limit: 1 },
  search: { query: 'o', limit: 1 },
  creative_retrieval_service: { id: 7, format: 'json', max_chars: 1000 },
  creative_history: { id: 7, limit: 1 },
  creative_children: { id: 7, limit: 1 },
  creative_lane: { state: 'ready', limit: 1 },
  creative_export: { max_chars: 1000 },
  topic_messages: { topic_ids: 1, limit: 1, format: 'json' },
}

test('a cursor that is mutated, sealed anew or of another command gives a page or a refusal', async () => {
  const dice = seededDice()
  const faults = faultLog()
  const owner = await restoredWorkspace()
  await owner.call('creative_update_service', { id: 7, description: 'Long 🌱 '.repeat(400) })
  for (const content of ['One', 'Two']) await owner.call('message_post', { topic_id: 1, content })

  const cursors = {}
  for (const [name, args] of Object.entries(PAGED)) {
    const page = await owner.call(name, args)
    cursors[name] = (page.topics?.[0] ?? page).next_cursor
    expect(cursors[name], name).toBeTypeOf('string')
  }
  for (const [name, first] of Object.entries(PAGED)) {
    const own = Array.from({ length: times(60) }, () => mutateCursor(dice, cursors[name]))
    for (const cursor of [...own, ...Object.values(cursors)])
      await faults.attempt({ name, cursor }, () => owner.call(name, { ...first, cursor }))
  }
  expect(faults.list().join('\n')).toBe('')
})

test('a SKILL.md with faults is served, skipped or refused', async () => {
  const dice = seededDice()
  const faults = faultLog()
  const header = `license: MIT\nallowed-tools: [Read, "Bash(git:*)"]\ncompatibility: >\n  any\nmetadata:\n  origin: model\n  version: 1\n`
  const answered = new Set()
  const disk = projectInMemory()
  const { fs, project, served, held } = disk
  const owner = await restoredWorkspace({ skills: skillFolders({ fs, project }) })
  for (let round = 0; round < times(40); round++) {
    const text = mutateFile(dice, candidateText('Tag $1 and $ARGUMENTS.', header))
    disk.write(`${served}/deploy/SKILL.md`, text)
    disk.write(`${held}/ship/SKILL.md`, text.replace('deploy', 'ship'))
    const call = async (name, args) => {
      const { refusal } = await faults.attempt(text, () => owner.call(name, args))
      if (!refusal) answered.add(name)
    }
    for (const name of ['skill_list', 'skill_drafts']) await call(name, {})
    for (const name of ['Skill', 'skill_prompt']) await call(name, { name: 'deploy' })
    for (const name of ['skill_review', 'skill_import']) await call(name, { name: 'ship' })
  }
  expect(faults.list().join('\n')).toBe('')
  expect([...answered]).toHaveLength(6)
})
