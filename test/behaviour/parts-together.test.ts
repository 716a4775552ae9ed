import { describe, expect, test } from 'vitest'
import { skillFolders } from '../../src/entry-points/filesystem.js'
import { dispatchTeam } from '../support/dispatch-team.js'
import { script, scriptWorkspace, whenRun } from '../support/scripts.js'
import { DRAFT, projectInMemory } from '../support/skill-drafts.js'
import { fakeClock, refusalOf, testWorkspace } from '../support/workspace.js'

const HOUR = 3_600_000

const waitingFor = async (who) => (await who.call('attention_list')).items.map(({ kind }) => kind)
const expectSound = async (owner) =>
  expect(await owner.call('doctor')).toMatchObject({ problems: [] })

/** A group with one task, in whose topic the agents work. */
async function withGroup() {
  const team = await dispatchTeam()
  const add = async (description, args) =>
    (await team.owner.call('creative_create_service', { description, ...args })).id
  const group = await add('Group')
  const task = await add('Task', { parent_id: group })
  const ask = (content, by = team.owner) => by.call('message_post', { topic_id: task, content })
  return { ...team, add, group, task, ask }
}

test("a draft that replaces another agent's in quarantine is news to both", async () => {
  const { fs, project } = projectInMemory()
  const owner = await testWorkspace({ skills: skillFolders({ fs, project, home: '/home' }) })
  for (const name of ['bot', 'ada']) await owner.call('actor_add', { name, kind: 'agent' })
  const draft = async (name) => (await owner.as(name).call('SkillDraft', DRAFT)).warnings
  const topic_ids = (await owner.as('bot').call('whoami')).system_topic_id

  expect([await draft('bot'), await draft('bot')]).toEqual([[], []])
  expect(await draft('ada')).toEqual([expect.stringContaining("another agent's draft")])
  expect(
    await owner.as('bot').call('topic_messages', { topic_ids, include_system: true }),
  ).toContain('ada replaced your skill draft deploy')
})

test('a reply under an archived ancestor is warned of, and fails its turn', async () => {
  const { owner, group, ask, take, finish } = await withGroup()
  await ask('@bot go')
  const turn = await take()

  const { warnings } = await owner.call('creative_update_service', { id: group, archived: true })
  expect(warnings.join()).toContain('reply will be discarded')
  expect(await finish(turn, { reply: 'Late' })).toMatchObject({ status: 'failed' })
  await expectSound(owner)
})

describe('a deleted subtree', () => {
  test('with turns, a cron job and an upload in it waits for nobody, and can be purged', async () => {
    const { owner, group, task, ask, take, finish } = await withGroup()
    await ask('@bot go')
    await finish(await take(), { error: 'Broken' })
    await ask('@ada go')
    await owner.call('cron_create', { topic_id: task, schedule: '0 * * * *', content: 'Hi' })
    await owner.call('image_upload', {
      topic_id: task,
      filename: 'a.gif',
      data: btoa('GIF89a....'),
    })
    expect(await waitingFor(owner)).toEqual(['failed_turn'])

    await owner.call('creative_batch_service', {
      operations: [{ action: 'delete', id: group, subtree: true }],
    })
    expect(await waitingFor(owner)).toEqual([])
    await expectSound(owner)

    await owner.call('purge', { trash: true })
    await expectSound(owner)
  })

  test('leaves an approval that was waiting under it to be decided', async () => {
    const { owner, bot, group, task } = await withGroup()
    await refusalOf(bot.call('creative_import_service', { markdown: '- New', parent_id: task }))
    await owner.call('creative_batch_service', {
      operations: [{ action: 'delete', id: group, subtree: true }],
    })

    expect(await waitingFor(owner)).toEqual(['approval'])
    await owner.call('approval_reject', { id: 1 })
    expect(await waitingFor(owner)).toEqual([])
    await expectSound(owner)
  })
})

describe('when a person leaves', () => {
  test('the failed turn that their message led to goes to the operators', async () => {
    const { owner, ask, take, finish } = await withGroup()
    await owner.call('actor_add', { name: 'zoe', kind: 'person' })
    await ask('@bot go', owner.as('zoe'))
    await finish(await take(), { error: 'Broken' })
    await ask('@ada go', owner.as('zoe'))
    const running = await take(owner.as('ada'))
    expect(await waitingFor(owner)).toEqual([])

    await owner.call('actor_deactivate', { actor: 'zoe' })
    expect(await waitingFor(owner)).toEqual(['failed_turn'])
    await finish(running, { error: 'Broken' }, owner.as('ada'))
    expect(await waitingFor(owner)).toEqual(['failed_turn', 'failed_turn'])
    await expectSound(owner)
  })
})

test('a run that is due, and that no process takes up, waits for a person', async () => {
  const clock = fakeClock()
  const { owner } = await scriptWorkspace({ clock })
  await owner.call('apply', { files: [script('job', 'return 1')] })
  await owner.call('run', { script: 'job' })
  expect(await waitingFor(owner)).toEqual([])

  clock.advance(HOUR)
  expect(await waitingFor(owner)).toEqual(['stranded_run'])
})

test('a retry that is sent again with its once key is one attempt', async () => {
  const { owner, run } = await scriptWorkspace()
  await refusalOf(run("throw new Error('Broken')"))
  const id = 1
  const retry = () => owner.call('run_retry', { run: id }, { once: 'again' })

  const first = await retry()
  await whenRun(owner, id, 'failed')
  expect(await retry()).toEqual(first)
  expect(await whenRun(owner, id, 'failed')).toMatchObject({ attempt: 2 })
})
