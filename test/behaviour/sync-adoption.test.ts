import { describe, expect, it } from 'vitest'
import { PLAN, syncTeam } from '../support/sync-team.js'

const SMALL = '# Plan\n\n- [ ] T001 Write the parser\n- [ ] T002 Add the endpoint\n'
const SECTIONS = `## 1. Implementation

- [ ] 1.1 Read the basket from the session, and price each of its lines
- [ ] 1.2 Refuse a coupon that has run out, and say when it ended

## 2. Testing

- [ ] 2.1 Cover an empty basket, and one with a hundred lines
`

async function imported(markdown: string, more = {}) {
  const t = await syncTeam()
  await t.call('creative_import_service', { markdown, parent_id: 0, ...more })
  t.text = markdown
  return t
}

describe('the first sync of a file that was imported', () => {
  it('adopts the tree after the file was wrapped', async () => {
    const t = await imported(SECTIONS)
    const markdown = SECTIONS.replaceAll(', and', ',\n      and')
    expect(await t.sync({ markdown })).toMatchObject({ state: 'adopted', conflicts: [], held: [] })
    expect(await t.rows()).toHaveLength(5)
    await t.expectSettled()
  })

  it('merges a rewording on each side', async () => {
    const t = await imported(SMALL)
    await t.update('T001 Write the parser', { description: 'T001 Build a CSV reader' })
    const answer = await t.edit('Add the endpoint', 'Add the upload endpoint')
    expect(answer).toMatchObject({ state: 'adopted', conflicts: [], held: [] })
    expect(t.text).toContain('T001 Build a CSV reader')
    expect(await t.row('T002 Add the upload endpoint')).toBeDefined()
    await t.expectSettled()
  })

  it('names a task that both sides reworded', async () => {
    const t = await imported(PLAN)
    await t.update('Buy the paint', { description: 'Buy the red paint' })
    const answer = await t.edit('the paint', 'the blue paint')
    expect(answer.conflicts).toMatchObject([{ kind: 'both_changed', field: 'text' }])
  })

  it('asks for the id when only half of the tasks are alike', async () => {
    const t = await imported(SMALL)
    const id = await t.idOf('Plan')
    const markdown = SMALL.replace('Add the endpoint', 'Serve uploads')
    await t.expectRefused(() => t.sync({ markdown }), 'conflict', `--id ${id}`)
    expect(await t.sync({ markdown, id })).toMatchObject({ state: 'adopted', conflicts: [] })
    expect(await t.rows()).toHaveLength(3)
  })

  it('keeps a last section that was reworded in the tree', async () => {
    const t = await imported(`${SECTIONS}\n## 3. Release\n\n- [ ] 3.1 Tag it\n`)
    await t.update('3. Release', { description: 'Shipping' })
    expect(await t.sync()).toMatchObject({ state: 'adopted', tree_changes: [] })
    expect(t.text).toContain('## Shipping')
  })

  it('imports another feature that shares only headings and labels', async () => {
    const t = await imported(`# Implementation Plan\n\n${SECTIONS}`)
    const tasks = ['Send the mail', 'Keep a log of bounces', 'Try a full mailbox']
    const markdown = t.text.replace(/(?<=\] \d\.\d ).*/g, () => tasks.shift())
    const answer = await t.sync({ markdown })
    expect(answer.state).toBe('imported')
    expect(answer.warnings).toBeUndefined()
  })

  it.each(['Buy the paint', 'Hang the door'])('does not bring back "%s"', async (title) => {
    const t = await imported(PLAN)
    await t.trash(await t.idOf(title))
    await t.update('Sand the door', { archived: true })
    expect(await t.sync()).toMatchObject({ state: 'adopted', tree_changes: [], conflicts: [] })
    expect(t.text.match(/"archived":true/g)).toHaveLength(2)
    await t.expectSettled()
  })

  it.each([
    ['in_order', PLAN],
    ['all_tasks', `${PLAN}- Oil the hinges\n`],
  ])('keeps the %s of the import, and writes nothing for it', async (flag, markdown) => {
    const t = await imported(markdown, { [flag]: true })
    expect(await t.sync()).toMatchObject({ in_step: true, [flag]: true })
    expect((await t.call('sync_list', {})).ties).toMatchObject([{ [flag]: true }])
    await t.expectSettled()
  })

  it('sees the order after tasks were ticked and added', async () => {
    const t = await imported(PLAN, { in_order: true })
    await t.update('Buy the paint', { progress: 1 })
    const answer = await t.edit('- [ ] Sand', '- [ ] Fill the holes\n- [ ] Sand')
    expect(answer).toMatchObject({ in_order: true, conflicts: [] })
    expect(t.text).not.toContain('blocked_by')
    await t.expectSettled()
  })
})

describe('a file with several top-level items', () => {
  it('gains a root that is put between two of them, and says that others stay out', async () => {
    const t = await syncTeam()
    const { warnings } = await t.sync({ markdown: SECTIONS })
    expect(warnings).toEqual([expect.stringContaining('only between two of them')])

    await t.create('1b. Mid', { after_id: await t.idOf('1. Implementation') })
    await t.create('Private plans')
    expect((await t.sync()).warnings).toBeUndefined()
    expect(t.text).toMatch(/1\.2[^]*1b\. Mid[^]*2\. Testing/)
    expect(t.text).not.toContain('Private')
    await t.expectSettled()
  })
})
