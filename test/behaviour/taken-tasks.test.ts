import { describe, expect, it } from 'vitest'
import { HOUR, workTeam } from '../support/work-team.js'
import { refusalOf } from '../support/workspace.js'

async function claimed(trusted = true) {
  const team = await workTeam({ trusted })
  const group = await team.w.add('Bed')
  const id = await team.w.add('Dig', group)
  await team.ada.update(id, { assignee: 'me' })
  return { ...team, group, id }
}

async function noticesOf(who) {
  const { system_topic_id } = await who.call('whoami')
  return who.call('topic_messages', { topic_ids: system_topic_id, include_system: true })
}

describe('a task that is taken from who had it', () => {
  it.each([
    ['released', ({ w, id }) => w.update(id, { assignee: 'none' })],
    ['reassigned', ({ w, id }) => w.update(id, { assignee: 'bo' })],
    ['archived', ({ w, id }) => w.update(id, { archived: true })],
    ['archived', ({ w, group }) => w.update(group, { archived: true })],
    ['deleted', ({ w, id }) => w.batch({ action: 'delete', id })],
    ['deleted', ({ w, group }) => w.batch({ action: 'delete', id: group, subtree: true })],
  ])('is told to them as %s', async (deed, take) => {
    const team = await claimed()
    await take(team)
    expect(await noticesOf(team.ada)).toContain(`owner ${deed} Creative ${team.id}, which you had.`)
  })

  it('is one notice however many there are', async () => {
    const { w, ada, group, id } = await claimed()
    const other = await w.add('Water', group)
    await w.update(other, { assignee: 'ada' })
    await w.update(group, { archived: true })
    expect(await noticesOf(ada)).toContain(`archived Creatives ${id}, ${other}, which you had.`)
  })

  it.each([
    ['they may not read it', ({ w, id }) => w.share(id, 'ada', 'no_access')],
    ['they finished it', ({ ada, id }) => ada.update(id, { progress: 1 })],
    ['they gave it up', ({ ada, id }) => ada.update(id, { assignee: 'none' })],
    ['the claim has lapsed', ({ clock }) => clock.advance(3 * HOUR)],
  ])('is not told if %s', async (_, before) => {
    const team = await claimed()
    await before(team)
    await team.w.update(team.group, { archived: true })
    expect(await noticesOf(team.ada)).not.toContain('which you had')
  })

  it('is shown with its holder to the person who approves that', async () => {
    const { w, ada, bo, id } = await claimed(false)
    const park = async (who) =>
      (await refusalOf(who.batch({ action: 'update', id, progress: 1 }))).approval_id
    const line = `update [${id}] "Dig": complete it`

    const theirs = { id: await park(bo) }
    expect((await w.call('approval_show', theirs)).preview).toEqual([`${line} (ada has it)`])
    expect((await w.call('approval_effect', theirs)).changes[0].fields).toContainEqual({
      name: 'state',
      before: 'taken',
      after: 'done',
    })
    expect((await w.call('approval_show', { id: await park(ada) })).preview).toEqual([line])
  })
})
