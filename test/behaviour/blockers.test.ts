import { describe, expect, it } from 'vitest'
import { readyIds, remove, undelete, workTeam } from '../support/work-team.js'

async function pair() {
  const team = await workTeam()
  const first = await team.w.add('Secret first')
  return { ...team, first, second: await team.w.add('Second', undefined, { blocked_by: [first] }) }
}

describe('a blocker', () => {
  it.each([
    [{ progress: 1 }, { reopen: true }],
    [{ archived: true }, { archived: false }],
    [{ note: true }, { note: false }],
  ])('is finished by %j and blocks again after %j', async (finish, undo) => {
    const { w, first, second } = await pair()
    await w.update(first, finish)
    expect(await readyIds(w)).toEqual([second])
    await w.update(second, { blocked_by: [first] })
    await w.update(first, undo)
    expect(await readyIds(w)).toEqual([first])
  })

  it('is finished for as long as it is in the trash', async () => {
    const { w, first, second } = await pair()
    await remove(w, first)
    expect(await readyIds(w)).toEqual([second])
    await undelete(w, first)
    expect(await readyIds(w)).toEqual([first])
  })

  it('has to exist, and to be no note', async () => {
    const { w, second } = await pair()
    const note = await w.add('Note', undefined, { note: true })
    await w.refuses('not_found', () => w.update(second, { blocked_by: [999] }))
    const { error } = await w.refuses('conflict', () => w.update(second, { blocked_by: [note] }))
    expect(error).toContain('is a note')
  })

  it('brings no warning when it is completed in the same call, which is all or nothing', async () => {
    const { w, first, second } = await pair()
    await w.refuses('not_found', () => w.call('creative_complete', { ids: [first, 999] }))
    const { results } = await w.call('creative_complete', { ids: [second, first] })
    expect(results.map(({ progress, version, warnings }) => [progress, version, warnings])).toEqual(
      [
        [1, 2, undefined],
        [1, 2, undefined],
      ],
    )
  })

  it('is named in a warning when what it blocks is completed', async () => {
    const { w, first, second } = await pair()
    expect(await w.update(await w.add('Part', second), { progress: 1 })).toMatchObject({
      progress: 1,
      warnings: [expect.stringContaining(`[${first}] "Secret first"`)],
    })
  })
})

describe('a dependency that could never be met', () => {
  it('is refused with its path', async () => {
    const { w, first, second } = await pair()
    const third = await w.add('Third', undefined, { blocked_by: [second] })
    const refusal = await w.refuses('conflict', () => w.update(first, { blocked_by: [third] }))
    expect(refusal.error).toContain([first, third, second, first].join(' → '))
  })

  it('is refused on itself, an ancestor or a descendant, and through a move or a link', async () => {
    const { w, first, second } = await pair()
    const child = await w.add('Child', first)
    await w.refuses('conflict', () => w.update(first, { blocked_by: [first] }))
    await w.refuses('conflict', () => w.update(first, { blocked_by: [child] }))
    await w.refuses('conflict', () => w.add('New', child, { blocked_by: [first] }))
    await w.refuses('conflict', () => w.update(second, { parent_id: first }))
    const { error } = await w.refuses('conflict', () => w.link(second, first))
    expect(error).toContain('wait for itself')
  })
})

describe('what the caller may not read', () => {
  it('blocks, but shows in no answer and outlasts a new list', async () => {
    const { w, ada, first, second } = await pair()
    await w.share(first, 'ada', 'no_access')
    const open = await w.add('Open', undefined, { progress: 1 })
    await w.update(second, { blocked_by: [] })
    await w.update(second, { blocked_by: [first, open] })

    expect((await ada.update(second, { blocked_by: [open] })).version).toBe(3)
    expect(await readyIds(ada)).toEqual([])
    const seen = await ada.get(second)
    expect([seen.blocked_by, seen.open_blockers]).toEqual([[open], undefined])
    expect(await ada.outline({ id: second })).not.toContain('blocked')
    const { history } = await ada.call('creative_history', { id: second })
    expect(history.map(({ changes }) => changes)).toEqual([
      { blocked_by: { from: [], to: [open] } },
      undefined,
      undefined,
    ])
    expect((await ada.update(second, { progress: 1 })).warnings).toBeUndefined()
    await w.refuses('not_found', () => ada.update(open, { blocked_by: [first] }))
  })

  it('is not named in the path of a cycle', async () => {
    const { w, ada, first, second } = await pair()
    const start = await w.add('Start')
    await w.update(first, { blocked_by: [start] })
    await w.share(first, 'ada', 'no_access')
    const refusal = await w.refuses('conflict', () => ada.update(start, { blocked_by: [second] }))
    expect(refusal.details.path).toEqual([start, second, null, start])
  })

  it('is not given as a parent', async () => {
    const { w, ada, first } = await pair()
    const task = await w.add('Task')
    await w.share(first, 'ada', 'no_access')
    await w.share(task, 'ada', 'write')
    await w.update(task, { parent_id: first })

    const answers = [
      await ada.call('creative_ready'),
      await ada.call('creative_ready', { claim: true }),
      await ada.call('creative_history', { id: task }),
      await ada.update(task, { progress: 1 }),
    ]
    expect(answers[1].claimed).toMatchObject({ id: task, parent_id: null })
    expect(JSON.stringify(answers)).not.toMatch(/Secret|"parent_id":[^n]/)
  })
})
