import { describe, expect, it } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'
import { beads } from '../support/tracker-files.js'
import { dump } from '../support/workspace.js'

const files = beads({ id: 'a-1' }, { id: 'a-2' })
const markdown = '# Launch\n- [ ] Write the notes\n- [ ] Tag the build\n- [ ] Tell the users'

async function imported() {
  const w = await treeWorkspace()
  const [first, second] = [await w.add('First'), await w.add('Second')]
  expect((await w.call('tracker_import', { files, parent_id: first })).warnings).toBeUndefined()
  expect((await w.importText(markdown, { parent_id: first })).warnings).toBeUndefined()
  return { w, first, second }
}

describe('a tracker that came in under another parent', () => {
  it('is warned of in a check, in a preview and in the import', async () => {
    const { w, first, second } = await imported()
    const warning = `2 items of this tracker came in before, under [${first}] "First"`
    const warnings = [expect.stringContaining(warning)]

    const before = await dump(w.store)
    expect(await w.call('import_check', { files })).toMatchObject({ task_count: 2, warnings })
    expect(await dump(w.store)).toEqual(before)

    const args = { files, parent_id: second }
    await (await w.agent('bot')).call('tracker_import', args).catch(() => undefined)
    const [waiting] = (await w.call('approval_list')).approvals
    expect(waiting.summary).toContain(warning)
    expect(await w.call('tracker_import', args)).toMatchObject({ item_count: 2, warnings })
  })

  it('is no repeat under the same parent, or as another project with the same ids', async () => {
    const { w, first } = await imported()
    const other = beads({ id: 'a-1', title: 'Something else' })
    expect(await w.call('import_check', { files, parent_id: first })).toEqual({
      created_count: 0,
      task_count: 0,
      note_count: 0,
    })
    expect((await w.call('import_check', { files: other })).warnings).toBeUndefined()
  })
})

describe('a plan that came in before', () => {
  it('is warned of wherever it goes, also when it has grown', async () => {
    const { w, first } = await imported()
    const grown = `${markdown}\n- [ ] Celebrate`
    const warnings = [expect.stringContaining('"Write the notes"')]
    expect(await w.call('import_check', { markdown: grown })).toMatchObject({ warnings })
    expect(await w.importText(grown, { parent_id: first })).toMatchObject({ warnings })
  })

  it('is not taken for a plan that shares one task with it', async () => {
    const { w } = await imported()
    const other = await w.importText('- [ ] Write the notes\n- [ ] Book a room')
    expect(other.warnings).toBeUndefined()
  })
})

it('an earlier import that the caller may not read is not mentioned', async () => {
  const { w } = await imported()
  const guest = await w.person('guest', { access: 'no_access' })
  for (const args of [{ files }, { markdown }])
    expect((await guest.call('import_check', args)).warnings).toBeUndefined()
})

it('a check takes a plan or a tracker', async () => {
  const { w } = await imported()
  for (const args of [{}, { files, markdown }]) {
    const { message } = await w.refuses('invalid', () => w.call('import_check', args))
    expect(message).toContain('markdown or files')
  }
})
