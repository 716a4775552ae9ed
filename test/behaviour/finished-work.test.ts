import { describe, expect, it } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'
import { HOUR, readyIds, remove, undelete, workTeam } from '../support/work-team.js'

describe('a task under a note', () => {
  async function plan() {
    const w = await treeWorkspace()
    const top = await w.add('Top')
    await w.add('Done', top, { progress: 1 })
    const note = await w.add('Note', top, { note: true })
    return { w, top, note, task: await w.add('Task', note) }
  }

  it('counts in all that is above it, also through a link', async () => {
    const { w, top, note, task } = await plan()
    const view = await w.add('View')
    await w.link(note, view)
    const next = await w.add('Next', 0, { blocked_by: [top] })
    expect((await w.get(top)).progress).toBe(0.5)
    expect(await readyIds(w)).toEqual([task])

    await w.update(task, { progress: 1 })
    expect([(await w.get(top)).progress, (await w.get(view)).progress]).toEqual([1, 1])
    expect(await readyIds(w)).toEqual([next])
  })

  it('keeps its ancestors from being completed by hand', async () => {
    const w = await treeWorkspace()
    const top = await w.add('Top')
    await w.add('Task', await w.add('Note', top, { note: true }))
    const refusal = await w.refuses('conflict', () => w.update(top, { progress: 1 }))
    expect(refusal.message).toContain('is not a leaf')
  })

  it('counts the same after an export and an import', async () => {
    const { w, top } = await plan()
    const other = await treeWorkspace()
    await other.importText((await w.call('creative_export', { id: top })).markdown)
    expect((await other.json()).creatives[0].progress).toBe(0.5)
  })
})

describe('a finished group', () => {
  async function finished() {
    const w = await treeWorkspace()
    const group = await w.add('Group')
    const task = await w.add('Task', group, { progress: 1 })
    return { w, group, task, next: await w.add('Next', 0, { blocked_by: [group] }) }
  }

  it.each([
    { action: 'update', archived: true },
    { action: 'update', note: true },
    { action: 'delete' },
  ])('stays done when its only task is put away by %j', async (way) => {
    const { w, group, task, next } = await finished()
    await w.batch({ ...way, id: task })
    expect((await w.get(group)).progress).toBe(1)
    expect(await readyIds(w)).toEqual([next])
  })

  it('stays done when the origin of its only link is archived', async () => {
    const { w, task } = await finished()
    const view = await w.add('View')
    await w.link(task, view)
    await w.update(task, { archived: true })
    expect((await w.get(view)).progress).toBe(1)
  })

  it('follows its task again once that is back', async () => {
    const { w, task } = await finished()
    await w.update(task, { archived: true })
    await w.update(task, { archived: false })
    await remove(w, task)
    await undelete(w, task)
    await w.update(task, { reopen: true })
    expect(await readyIds(w)).toEqual([task])
  })

  it('is open again when a move takes its task elsewhere, and the move says so', async () => {
    const { w, group, task } = await finished()
    const { warnings } = await w.update(task, { parent_id: 0 })
    expect(warnings).toEqual([expect.stringContaining(`open as a task itself: [${group}] "Group"`)])
    expect(await readyIds(w)).toEqual([group])
  })
})

describe('what lies under an archived Creative', () => {
  async function archived(prepare = async (_team, _child) => {}) {
    const team = await workTeam()
    const top = await team.w.add('Top')
    const child = await team.w.add('Child', await team.w.add('Middle', top))
    const { id: message } = await team.w.call('topic_message_create', {
      topic_id: child,
      content: 'Before',
    })
    await prepare(team, child)
    await team.w.update(top, { archived: true })
    return { ...team, top, child, message }
  }
  const talk = (w, id) => w.call('topic_messages', { topic_ids: id })

  it('takes no message, edit or topic until that is brought back', async () => {
    const { w, top, child, message } = await archived()
    const calls = [
      () => w.call('topic_message_create', { topic_id: child, content: 'After' }),
      () => w.call('message_post', { topic_id: child, content: 'After', to: ['ada'] }),
      () => w.call('message_edit', { id: message, content: 'Changed' }),
      () => w.call('topic_create', { creative_id: child }),
      () => w.call('topic_branch', { source_topic_id: child, comment_ids: [message] }),
    ]
    for (const call of calls) {
      const { message: text } = await w.refuses('conflict', call)
      expect(text).toContain(`under the archived Creative ${top}`)
    }

    await w.update(top, { archived: false })
    for (const call of calls) await call()
  })

  it('does not name an ancestor that the caller may not read', async () => {
    const { w, top, child } = await archived()
    const guest = await w.person('guest', { access: 'no_access' })
    await w.share(child, 'guest', 'write')
    const refusal = await w.refuses('conflict', () =>
      guest.call('topic_message_create', { topic_id: child, content: 'Hello' }),
    )
    expect(JSON.stringify(refusal)).not.toMatch(new RegExp(`\\b${top}\\b`))
  })

  it('gets no post from a cron job', async () => {
    const { w, clock, child } = await archived(({ w: owner }, topic_id) =>
      owner.call('cron_create', { topic_id, schedule: '0 * * * *', content: 'Hourly' }),
    )
    clock.advance(HOUR)
    await w.call('tick')
    expect(await talk(w, child)).not.toContain('Hourly')
  })

  it('starts no Drop Trigger', async () => {
    const { w, ada, child } = await archived()
    await w.call('trigger_set', { creative_id: child, agent: 'ada' })
    const dropped = await w.add('Dropped', child)
    expect((await w.call('topic_list', { creative_id: dropped })).topics).toHaveLength(1)
    expect((await ada.call('task_next')).task_id).toBeNull()
  })
})
