import { describe, expect, it } from 'vitest'
import { workerOf } from '../support/attempt-team.js'
import { script, whenRun } from '../support/scripts.js'
import { PLAN, syncTeam } from '../support/sync-team.js'

const TICKED = PLAN.replace('[ ] Buy', '[x] Buy')

describe("a guest's sync", () => {
  it('learns nothing of a tie that they may not read', async () => {
    const [tied, untied] = [await syncTeam(PLAN), await syncTeam()]
    const outcomes = (t) =>
      Promise.all(
        [
          t.as('guest').call('sync_list', {}),
          t.as('guest').call('sync_untie', { file: 'tasks.md' }),
          t.sync({ markdown: PLAN }, 'guest'),
        ].map((call) => call.catch((error) => error.toJSON())),
      )
    expect(await outcomes(tied)).toEqual(await outcomes(untied))
  })

  it('needs write access to the subtree', async () => {
    const t = await syncTeam(PLAN)
    await t.share('Door', 'read')

    expect((await t.as('guest').call('sync_list', {})).ties).toMatchObject([{ title: 'Door' }])
    await t.expectRefused(() => t.sync({ markdown: TICKED }, 'guest'), 'forbidden', 'write access')
    const untie = () => t.as('guest').call('sync_untie', { file: 'tasks.md' })
    await t.expectRefused(untie, 'forbidden', 'write access')
  })

  it('neither shows nor changes what they may not read, and keeps it for the owner', async () => {
    const t = await syncTeam(PLAN)
    await t.share('Door', 'write')
    await t.share('Finish', 'no_access')
    await t.update('Hang the door', { description: 'Hang the secret door' })
    await t.create('A secret task', { parent_id: await t.idOf('Finish') })
    await t.update('Sand the door', { blocked_by: await t.idOf('A secret task') })

    const markdown = TICKED.replace('[ ] Hang', '[x] Hang')
    const answer = await t.sync({ markdown, prune: true, take: 'file' }, 'guest')
    expect(JSON.stringify(answer)).not.toContain('secret')
    expect(answer).toMatchObject({ counts: { tree_changes: 1, file_changes: 0, held: 0 } })
    expect(await t.row('Hang the secret door')).toMatchObject({ progress: 0 })

    await t.sync()
    expect(t.text).toContain('[x] Hang the secret door')
    expect(t.text).toContain('[ ] A secret task')
    await t.expectSettled()
  })

  it('names each edit that they may not make, and makes the rest', async () => {
    const t = await syncTeam(PLAN)
    await t.share('Door', 'write')
    await t.share('Finish', 'read')

    const markdown = `${TICKED.replace('[ ] Hang', '[x] Hang')}- [ ] Oil it\n  - [ ] Get oil\n\n# Window\n`
    const { conflicts } = await t.sync({ markdown }, 'guest')
    expect(conflicts.map(({ kind, title }) => `${kind} ${title}`).sort()).toEqual([
      'refused Get oil',
      'refused Hang the door',
      'refused Oil it',
      'refused Window',
    ])
    expect(await t.row('Buy the paint')).toMatchObject({ progress: 1 })

    expect((await t.sync()).counts).toMatchObject({ tree_changes: 4, conflicts: 0 })
    await t.expectSettled()
  })

  it('cannot move a task to where more people may read it', async () => {
    const t = await syncTeam(PLAN)
    await t.call('actor_add', { name: 'client', kind: 'person', access: 'no_access' })
    await t.share('Door', 'write')
    await t.share('Finish', 'read', 'client')

    const markdown = `${TICKED.replace('- [ ] Sand the door\n', '')}- [ ] Sand the door\n`
    expect((await t.sync({ markdown }, 'guest')).conflicts).toMatchObject([
      { kind: 'refused', field: 'parent', why: expect.stringContaining('more access') },
    ])
    expect(await t.row('Sand the door')).toMatchObject({ parent_id: await t.idOf('Prepare') })
  })
})

describe('a guest with one of several top-level items', () => {
  it('syncs that one, and cannot end, rename or reread the tie of the others', async () => {
    const t = await syncTeam('- [ ] Paint\n- [ ] Sand\n')
    await t.share('Paint', 'write')
    await t.edit('[ ] Paint', '[x] Paint', 'guest')
    expect(await t.row('Paint')).toMatchObject({ progress: 1 })

    for (const call of [
      () => t.as('guest').call('sync_untie', { file: 'tasks.md' }),
      () => t.sync({ file: 'mine.md', renamed_from: 'tasks.md' }, 'guest'),
      () => t.sync({ in_order: true }, 'guest'),
    ])
      await t.expectRefused(call, 'forbidden', 'write access')
  })
})

describe("an agent's sync", () => {
  it.each([
    ['changes', PLAN.replace('[ ] Hang', '[x] Hang')],
    ['answers with', TICKED],
  ])('is not shown to an admin from whom a part that it %s is hidden', async (_, markdown) => {
    const t = await syncTeam(PLAN)
    await t.share('Door', 'admin')
    await t.share('Finish', 'no_access')
    await t.create('A secret task', { parent_id: await t.idOf('Finish') })

    const id = await t.park({ markdown })
    for (const name of ['approval_show', 'approval_approve'])
      await expect(t.as('guest').call(name, { id })).rejects.toMatchObject({
        code: expect.stringMatching(/forbidden|not_found/),
      })
    await t.call('approval_approve', { id })
  })

  it('gets the whole of a subtree that it writes out, by the same call after the approval', async () => {
    const t = await syncTeam(PLAN)
    await t.call('sync_untie', { file: 'tasks.md' })
    const args = { id: await t.idOf('Door'), markdown: undefined }
    await t.call('approval_approve', { id: await t.park(args) })
    expect((await t.sync(args, 'bot')).markdown).toContain('Hang the door')
  })

  it('gets no text with only the new tasks to save, if it forgot to give the file', async () => {
    const t = await syncTeam()
    await t.sync({ markdown: '- [ ] Paint\n- [ ] Sand\n', parent_id: await t.create('Door') })
    await t.create('Hang', { parent_id: await t.idOf('Door') })

    await t.expectRefused(() => t.sync({ markdown: undefined }, 'bot'), 'invalid', 'markdown')
    const { markdown } = await t.sync({ markdown: undefined, take: 'tree' }, 'bot')
    expect(markdown).toMatch(/Paint.*Sand.*Hang/s)
  })

  it('says in its preview how the file is read from then on', async () => {
    const t = await syncTeam()
    await t.sync({ markdown: PLAN, in_order: true })
    const id = await t.park({ in_order: false, all_tasks: true })
    expect((await t.call('approval_show', { id })).summary).toMatch(/no longer wait.*no checkbox/)
  })

  it('leaves no word of a purged task in the journal of a script', async () => {
    const t = await syncTeam(PLAN)
    const body = `await ctx.call('sync_tick', { id: input.id, markdown: ['- [ ] Hang the door', '- [ ] Buy the p' + 'aint'].join('\\n') })`
    await t.call('apply', { files: [script('job', body)] })
    const input = { id: await t.idOf('Hang the door') }
    await whenRun(t.owner, (await t.call('run', { script: 'job', input })).run, 'succeeded')
    expect(JSON.stringify((await t.tables()).run_steps)).toContain('paint')

    await t.update('Buy the paint', { description: 'Buy the varnish' })
    await t.trash(await t.idOf('Buy the varnish'))
    await t.call('purge', { trash: true })
    expect(JSON.stringify(await t.tables())).not.toContain('paint')
  })

  it('waits for approval to make a tie or change the tree, with a preview', async () => {
    const t = await syncTeam()
    const first = await t.park({ markdown: PLAN })
    expect(await t.rows()).toEqual([])
    await t.call('approval_approve', { id: first })

    const id = await t.park({ markdown: TICKED })
    expect(await t.call('approval_show', { id })).toMatchObject({
      summary: 'A sync of "tasks.md", which makes 1 change in the tree.',
      preview: [expect.stringMatching(/Buy the paint.*done/)],
    })
    await t.call('approval_approve', { id })
    expect(await t.row('Buy the paint')).toMatchObject({ progress: 1 })
    expect(await t.sync({}, 'bot')).toMatchObject({ in_step: true })
  })

  it('does not wait for a dry run, or when only the file changes', async () => {
    const t = await syncTeam(PLAN)
    expect((await t.sync({ markdown: TICKED, dry_run: true }, 'bot')).counts.tree_changes).toBe(1)

    await t.update('Buy the paint', { progress: 1 })
    expect((await t.sync({ markdown: PLAN }, 'bot')).markdown).toBe(TICKED)
    expect((await t.tables()).approvals).toEqual([])
  })

  it('does not wait in a script either, when only the file changes', async () => {
    const t = await syncTeam(PLAN)
    await t.update('Buy the paint', { progress: 1 })
    const files = [script('job', `return (await ctx.call('creative_sync', input)).markdown`)]
    await t.as('bot').call('apply', { files })

    const input = { file: 'tasks.md', markdown: PLAN }
    const { run } = await t.as('bot').call('run', { script: 'job', input })
    expect(await whenRun(t.owner, run, 'succeeded')).toMatchObject({ result: TICKED })
  })

  it('gets the changes for the file by syncing again after the approval', async () => {
    const t = await syncTeam(PLAN)
    await t.create('Oil the hinges', { parent_id: await t.idOf('Finish') })
    await t.call('approval_approve', { id: await t.park({ markdown: TICKED }) })

    expect((await t.sync({}, 'bot')).markdown).toBe(`${TICKED}- [ ] Oil the hinges\n`)
    await t.expectSettled()
  })

  it('is stale once it would make other changes than those shown', async () => {
    const t = await syncTeam(PLAN)
    const id = await t.park({ markdown: PLAN.replace('the paint', 'the blue paint') })
    await t.update('Buy the paint', { description: 'Buy the red paint' })
    await expect(t.call('approval_approve', { id })).rejects.toThrow('is stale')
  })

  it('waits to untie a file, or to change how it is read', async () => {
    const t = await syncTeam(PLAN)
    await expect(t.as('bot').call('sync_untie', { file: 'tasks.md' })).rejects.toThrow('approval')
    await expect(t.sync({ all_tasks: true }, 'bot')).rejects.toThrow('approval')
  })
})

describe('a task in an attempt', () => {
  async function attempted() {
    const t = await syncTeam()
    await t.call('actor_add', { name: 'ann', kind: 'agent', access: 'write', trusted: true })
    await t.sync({ markdown: PLAN, in_order: true })
    await workerOf(t.owner, 'ann').take()
    return t
  }

  it('is not completed by a tick, unless a person takes the file', async () => {
    const t = await attempted()
    for (const [more, by] of [
      [{}, 'owner'],
      [{ take: 'file' }, 'ann'],
    ]) {
      expect((await t.sync({ markdown: TICKED, ...more }, by)).conflicts).toMatchObject([
        { kind: 'refused', why: expect.stringContaining('when its work lands') },
      ])
    }
    expect(await t.row('Buy the paint')).toMatchObject({ progress: 0, attempt_stage: 'working' })

    expect((await t.sync({ take: 'file' })).warnings).toEqual([
      expect.stringContaining('abandoned'),
    ])
    await t.expectSettled()
  })

  it.each([
    ['archive it', (text) => text.replace('paint', 'paint <!-- pleach {"archived":true} -->')],
    ['give it subtasks', (text) => text.replace('paint\n', 'paint\n  - [ ] Choose a colour\n')],
    ['move it', (text) => `${text.replace('- [ ] Buy the paint\n', '')}- [ ] Buy the paint\n`],
  ])('keeps its guards when its agent would %s, and the rest is synced', async (_, change) => {
    const t = await attempted()
    const markdown = change(PLAN).replace('Hang the door', 'Hang the door straight')

    const { conflicts } = await t.sync({ markdown }, 'ann')
    expect(conflicts).toContainEqual(
      expect.objectContaining({ kind: 'refused', why: expect.stringContaining('attempt') }),
    )
    expect(await t.row('Buy the paint')).toMatchObject({ attempt_stage: 'working' })
    expect(await t.row('Hang the door straight')).toBeDefined()
    expect(JSON.stringify(await t.call('doctor'))).not.toContain('"problem"')
  })
})
