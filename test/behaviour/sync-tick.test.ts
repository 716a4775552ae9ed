import { describe, expect, it } from 'vitest'
import { PLAN, syncTeam } from '../support/sync-team.js'

const MARKED = PLAN.replace(
  '- [ ] Buy the paint\n- [ ] Sand the door\n',
  '<<<<<<< HEAD\n- [x] Buy the paint\n- [ ] Sand the door\n=======\n- [ ] Buy the paint\n- [x] Sand the door\n>>>>>>> other\n',
)

const expectRefused = (team, ...args) => team.expectRefused(...args)

describe('sync_tick', () => {
  it('names the file, changes one character of any version of it, and stores nothing', async () => {
    const t = await syncTeam(PLAN)
    const id = await t.idOf('Sand the door')
    const before = await t.tables()
    const markdown = `\ufeff${PLAN.replace('Sand the', 'Sand the cafe\u0301').replaceAll('\n', '\r\n')}`
    const ticked = markdown.replace('[ ] Sand', '[x] Sand')

    expect(await t.as('bot').call('sync_tick', { id })).toEqual({ file: 'tasks.md' })
    expect(await t.as('bot').call('sync_tick', { id, markdown })).toEqual({
      file: 'tasks.md',
      markdown: ticked,
    })
    expect(await t.call('sync_tick', { id, markdown: ticked })).toEqual({ file: 'tasks.md' })
    expect(await t.tables()).toEqual(before)
  })

  it('does not guess between the halves of a task that was split', async () => {
    const t = await syncTeam(PLAN)
    const markdown = PLAN.replace('Hang the door', 'Hang the left door\n- [ ] Hang the right door')
    const id = await t.idOf('Hang the door')
    await expectRefused(t, () => t.call('sync_tick', { id, markdown }), 'not_found', 'surely')
  })

  it('knows no file of another repository, nor one whose plan is hidden from the caller', async () => {
    const t = await syncTeam()
    await t.sync({ markdown: PLAN, repository: 'one' })
    await t.share('Hang the door', 'write')
    const id = await t.idOf('Hang the door')

    await expectRefused(
      t,
      () => t.call('sync_tick', { id, repository: 'two' }),
      'not_found',
      'no plan',
    )
    await expectRefused(t, () => t.as('guest').call('sync_tick', { id }), 'not_found', 'no plan')
  })
})

describe("a file with git's conflict markers", () => {
  it('is resolved by a sync, which takes the ticks of both sides', async () => {
    const t = await syncTeam(PLAN)
    await t.sync({ markdown: MARKED })

    expect(t.text).toBe(PLAN.replace('[ ] Buy', '[x] Buy').replace('[ ] Sand', '[x] Sand'))
    expect(await t.row('Prepare')).toMatchObject({ progress: 1 })
    await t.expectSettled()
  })

  it('is refused by line by an import and a tick', async () => {
    const t = await syncTeam(PLAN)
    const [markdown, id] = [MARKED, await t.idOf('Hang the door')]
    const lines = 'Lines 5 to 11 are a conflict'

    await expectRefused(
      t,
      () => t.call('creative_import_service', { markdown, parent_id: 0 }),
      'invalid',
      lines,
    )
    await expectRefused(t, () => t.call('sync_tick', { id, markdown }), 'invalid', lines)
  })

  it('is not what a task that speaks of them is written as', async () => {
    const t = await syncTeam()
    const description = 'Resolve this\n\n<<<<<<< HEAD\none\n\n>>>>>>> other'
    await t.sync({ id: await t.create(description) })
    await t.expectSettled()
    expect(
      await t.call('creative_import_service', { parent_id: 0, markdown: t.text }),
    ).toMatchObject({ success: true })
  })

  it('is imported if they stand in a block of code', async () => {
    const t = await syncTeam()
    await t.call('creative_import_service', {
      parent_id: 0,
      markdown: `# Help\n\n~~~\n${MARKED}~~~\n`,
    })
    expect(await t.rows()).toHaveLength(2)
  })
})
