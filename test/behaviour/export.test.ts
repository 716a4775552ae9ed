import { describe, expect, it } from 'vitest'
import { allNodes, lines, treeWorkspace } from '../support/creative-calls.js'
import { exported } from '../support/exported.js'

const note = (json) => `<!-- pleach ${JSON.stringify(json)} -->`

describe('exporting Markdown', () => {
  it('writes an ordinary plan as an ordinary checklist', async () => {
    const w = await treeWorkspace()
    expect(await exported(w)).toBe('')
    await w.importText('# Plan\nWhy.\n- [x] A\n  - a remark\n- [ ] [B](/b)')
    expect(await exported(w)).toBe('- Plan\n\n  Why.\n  - [x] A\n    - a remark\n  - [ ] [B](/b)\n')
  })

  it('quotes what is not plain text, and annotates what Markdown cannot say', async () => {
    const w = await treeWorkspace()
    const id = await w.add('A\n\n# Cafe\u0301\r\n- b', undefined, { progress: 0.5, tags: ['ui'] })
    await w.link(id)
    expect((await exported(w)).split('\n')).toEqual([
      `- [ ] A ${note({ id, progress: 0.5, tags: ['ui'], quoted: true })}`,
      '  > # Cafe&#769;&#13;',
      '  > - b',
      `- A ${note({ link: id })}`,
      '',
    ])
  })

  it.each([
    ['deep quotes', `${'>'.repeat(500)} a`],
    ['a pile of marks', `x${'\u0301'.repeat(200)}`],
    ['a definition that another could use', '[a]\n\n[a]: /x'],
  ])('brings back a description with %s', async (_, description) => {
    const [w, copy] = [await treeWorkspace(), await treeWorkspace()]
    await w.add('[a]', await w.add(description))
    await copy.importText(await exported(w))
    const nodes = allNodes((await copy.json()).creatives)
    expect(nodes.map((node) => node.description)).toEqual([description, '[a]'])
  })

  it('makes a leaf of a link that leads out of the export, and drops such a blocker', async () => {
    const w = await treeWorkspace()
    const outside = await w.add('Outside')
    await w.add('Done', outside, { progress: 1 })
    const id = await w.add('Plan', undefined, { blocked_by: [outside] })
    await w.link(outside, id)
    expect(await exported(w, { id })).toBe('- Plan\n  - [x] Outside\n')
  })

  it('shows nothing that the caller may not read', async () => {
    const w = await treeWorkspace()
    const guest = await w.person('guest', { access: 'read' })
    const plan = await w.add('Plan')
    const secret = await w.add('Secret', plan)
    await w.add('Open', plan, { blocked_by: [secret] })
    await w.link(secret, plan)
    const shared = await w.add('Shared', secret)
    await w.share(secret, 'guest', 'no_access')
    await w.share(shared, 'guest', 'read')
    expect(await exported(guest)).toBe('- Plan\n  - [ ] Open\n- [ ] Shared\n')
    await w.refuses('not_found', () => exported(guest, { id: secret }))
  })

  it('refuses a cursor that is damaged, of another id, or behind a change', async () => {
    const w = await treeWorkspace()
    const id = (await w.importText(lines(30, (at) => `- task ${at}`))).tree[0].id
    const cursor = (await w.call('creative_export', { max_chars: 200 })).next_cursor
    await w.refuses('invalid', () => w.call('creative_export', { cursor: `1${cursor}` }))
    await w.refuses('invalid', () => w.call('creative_export', { cursor, id }))
    await w.update(id, { progress: 1 })
    const refusal = await w.refuses('conflict', () => w.call('creative_export', { cursor }))
    expect(refusal.error).toContain('without the cursor')
  })
})

describe('importing annotations', () => {
  it('finishes a partly done task whose box was ticked', async () => {
    const w = await treeWorkspace()
    expect((await w.importText(`- [x] A ${note({ progress: 0.5 })}`)).tree[0].progress).toBe(1)
  })

  it.each([
    ['- A <!-- pleach {note} -->', 'invalid', 'not valid JSON'],
    [`- A ${note({ owner_id: 2 })}`, 'invalid', 'unknown key "owner_id"'],
    [`- A ${note({ progress: 2 })}`, 'invalid', 'wrong progress'],
    [`- A ${note({ tags: ['a\nb'] })}`, 'invalid', 'wrong tags'],
    [`- A ${note({ quoted: true })}`, 'invalid', 'no block quote'],
    [`- A ${note({ blocked_by: [1] })}`, 'invalid', 'names the id 1'],
    [`- A ${note({ id: 1 })}\n- B ${note({ id: 1 })}`, 'invalid', 'earlier item'],
    [`- A ${note({ id: 1 })}\n- B ${note({ link: 1 })}\n  - C`, 'invalid', 'makes a link'],
    [`- A ${note({ id: 1 })}\n  - B ${note({ link: 1 })}`, 'conflict', 'cycle'],
    [`- A ${note({ id: 1 })}\n  - B ${note({ blocked_by: [1] })}`, 'conflict', '"B" → "A" → "B"'],
  ])('refuses %j', async (markdown, code, cause) => {
    const w = await treeWorkspace()
    expect((await w.refuses(code, () => w.importText(markdown))).error).toContain(cause)
  })
})
