import * as z from 'zod'
import { describe, expect, it } from 'vitest'
import { changeText } from '../../src/domain/approvals/index.js'
import { defineCommand } from '../../src/domain/core/index.js'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { beads } from '../support/tracker-files.js'
import { dump, refusalOf } from '../support/workspace.js'

async function team(options = {}) {
  const w = await treeWorkspace(options)
  const bot = await w.agent('bot')
  const top = await w.add('P')
  const park = async (call) => {
    const refusal = await refusalOf(call)
    expect(refusal.code, refusal.error).toBe('approval_required')
    return refusal.approval_id
  }
  const pagesOf = async (id, person: Pick<typeof w, 'call'> = w) => {
    const pages = [await person.call('approval_effect', { id })]
    while (pages.at(-1).next)
      pages.push(await person.call('approval_effect', pages.at(-1).next[0].arguments))
    return pages
  }
  const changesOf = async (id, person?) =>
    (await pagesOf(id, person)).flatMap((page) => page.changes)
  return {
    w,
    bot,
    top,
    park,
    pagesOf,
    changesOf,
    ask: (...operations) => park(bot.batch(...operations)),
    textOf: async (id, person?) => (await changesOf(id, person)).map(changeText).join('\n'),
    previewOf: async (id, person = w) => (await person.call('approval_show', { id })).preview,
  }
}

describe('the effect of an import', () => {
  it('has its boxes, bodies and blockers, and so has the preview', async () => {
    const { bot, top, park, textOf, previewOf } = await team()
    const markdown = '- [x] T1 Audit\n- [ ] T2 Ship (depends on T1)\n\n  Wipe the disk first.'
    const id = await park(bot.importText(markdown, { parent_id: top }))

    const text = await textOf(id)
    expect(text).toContain(`create new 1 "T1 Audit"\n  under: [${top}] "P"\n  progress: done`)
    expect(text).toContain('blocked by: new 1 "T1 Audit"')
    expect(text).toContain('+ Wipe the disk first.')
    expect(await previewOf(id)).toEqual([
      'create "T1 Audit": done',
      expect.stringMatching(/and \d+ more characters/),
    ])
  })

  it('has the holds of an exported plan', async () => {
    const { w, bot, top, park, textOf, previewOf } = await team()
    await w.update(await w.add('Held', top), { hold: 'Ask legal' })
    const exported = await w.call('creative_export', { id: top })
    const id = await park(bot.importText(exported.markdown ?? exported))

    expect(await textOf(id)).toContain('hold: "Ask legal"')
    expect((await previewOf(id)).join()).toContain('on hold "Ask legal"')
  })

  it('comes in pages that leave nothing out', async () => {
    const { bot, park, pagesOf, previewOf } = await team()
    const id = await park(bot.importText(lines(450, (at) => `- [ ] Task ${at}`)))

    const pages = await pagesOf(id)
    expect(pages.map(({ changes }) => changes.length)).toEqual([100, 100, 100, 100, 50])
    expect(pages.flatMap(({ changes }) => changes.map(({ subject }) => subject)).join('\n')).toBe(
      lines(450, (at) => `new ${at + 1} "Task ${at}"`),
    )
    expect((await previewOf(id)).at(-1)).toBe('and 250 more, which the whole effect shows')
  })

  it("has a tracker's comments, and what it withholds", async () => {
    const { bot, top, park, textOf } = await team()
    const comments = [{ author: 'kit', text: 'Use the old key' }]
    const files = beads({ id: 'a-1', title: 'Rotate', status: 'deferred', comments })
    const text = await textOf(await park(bot.call('tracker_import', { files, parent_id: top })))

    expect(text).toMatch(/hold: ".* in Beads"/)
    expect(text).toMatch(/post in new 1 ".*Rotate"[^]*\+ Use the old key/)
  })
})

describe('the effect of a batch', () => {
  const START = `${'The same words over and over. '.repeat(10)}Deploy to `

  it('has both texts whole, and the preview shows where they differ', async () => {
    const { w, ask, changesOf, previewOf } = await team()
    const task = await w.add(`${START}staging.`)
    const id = await ask(
      { action: 'update', id: task, description: `${START}test.` },
      { action: 'update', id: task, description: `${START}production.` },
    )

    expect(await changesOf(id)).toMatchObject([
      { id: task, text: { before: `${START}staging.`, after: `${START}production.` } },
    ])
    expect(await previewOf(id)).toEqual([
      expect.stringMatching(/from "….*to staging\." to "….*to test\."$/),
      expect.stringMatching(/from "….*to test\." to "….*to production\."$/),
    ])
  })

  it('says in the preview that more differs than it shows', async () => {
    const { w, ask, previewOf } = await team()
    const task = await w.add(`One. ${START}staging.`)
    const edit = async (description) =>
      (await previewOf(await ask({ action: 'update', id: task, description })))[0]

    expect(await edit(`Two. ${START}production.`)).toContain('more further on')
    expect(await edit(`Three. ${START}staging.`)).not.toContain('more further on')
  })

  it('ends a page early for long texts, and cuts none', async () => {
    const { ask, pagesOf } = await team()
    const description = `Long\n${'x'.repeat(150_000)}`
    const pages = await pagesOf(await ask(...Array(2).fill({ action: 'create', description })))
    expect(pages).toMatchObject(Array(2).fill({ changes: [{ text: { after: description } }] }))
  })

  it('has each field as it was and will be, and the place among siblings', async () => {
    const { w, top, ask, changesOf } = await team()
    const first = await w.add('First', top)
    const task = await w.add('Task', top, { tags: 'ui' })
    const edit = { tags: 'bug', priority: 0, assignee: 'owner', before_id: first }

    expect((await changesOf(await ask({ action: 'update', id: task, ...edit })))[0].fields).toEqual(
      expect.arrayContaining([
        { name: 'tags', before: '"ui"', after: '"bug"' },
        { name: 'priority', before: '2', after: '0' },
        { name: 'assignee', before: 'none', after: 'owner' },
        { name: 'put before', after: `[${first}] "First"` },
      ]),
    )
  })

  it('has what a delete loses, moves and frees', async () => {
    const { w, top, ask, textOf } = await team()
    const group = await w.add('Group\n\nThe only copy', top)
    const child = await w.add('Child', group)
    const waiter = await w.add('Waiter', undefined, { blocked_by: [group] })
    const text = await textOf(await ask({ action: 'delete', id: group }))

    expect(text).toContain('- The only copy')
    expect(text).toContain(`update [${child}] "Child"\n  under: [${group}] "Group" → [${top}] "P"`)
    expect(text).toContain(`as a result [${waiter}] "Waiter"\n  state: not ready → ready`)
  })

  it('has every Creative of a deleted subtree, and single tags and blockers', async () => {
    const { w, top, ask, textOf } = await team()
    const leaf = await w.add('Leaf\n\nDeep down', await w.add('Group', top))
    const other = await w.add('Other')
    const task = await w.add('Task', undefined, { tags: 'ui' })
    const text = await textOf(
      await ask(
        { action: 'delete', id: top, subtree: true },
        { action: 'update', id: task, add_tags: 'bug', add_blockers: [other] },
      ),
    )

    expect(text.match(/^delete /gm)).toHaveLength(3)
    expect(text).toMatch(new RegExp(`delete \\[${leaf}\\] "Leaf"[^]*- Deep down`))
    expect(text).toMatch(/tags: "ui" → .*"bug"/)
    expect(text).toContain(`blocked by: none → [${other}] "Other"`)
  })

  it('shows nothing that the approver may not read, and nothing to others', async () => {
    const { w, bot, top, ask, textOf, previewOf } = await team()
    const lead = await w.person('lead', { access: 'no_access' })
    const guest = await w.person('guest', { access: 'read' })
    await w.share(top, 'lead', 'admin')
    const task = await w.add('Task', top)
    const secret = await w.add('Secret blocker')
    await w.add('Secret waiter', undefined, { blocked_by: [task] })
    const id = await ask(
      { action: 'update', id: task, progress: 1 },
      { action: 'create', parent_id: top, description: 'New', blocked_by: [secret] },
    )

    expect(await textOf(id)).toMatch(/Secret blocker[^]*Secret waiter/)
    expect(await textOf(id, lead)).toContain(`blocked by: [${secret}]`)
    expect([await textOf(id, lead), ...(await previewOf(id, lead))].join()).not.toContain('Secret')
    await w.refuses('not_found', () => guest.call('approval_effect', { id }))
    await w.refuses('forbidden', () => bot.call('approval_effect', { id }))
  })

  it('is erased with a Creative that it quotes', async () => {
    const { w, top, ask } = await team()
    const child = await w.add('A zebra', top)
    await ask({ action: 'delete', id: top })
    await w.batch({ action: 'delete', id: child })
    await w.call('purge', { trash: true })
    expect(JSON.stringify(await dump(w.store))).not.toContain('zebra')
  })
})

describe('an effect that is out of date', () => {
  it('says so before anyone approves, and keeps what was asked', async () => {
    const { w, top, ask } = await team()
    const id = await ask({ action: 'update', id: top, description: 'Theirs' })
    expect(await w.call('approval_effect', { id })).not.toHaveProperty('outdated')

    await w.update(top, { description: 'Mine' })
    expect(await w.call('approval_effect', { id })).toMatchObject({
      outdated: true,
      changes: [{ text: { before: 'P', after: 'Theirs' } }],
    })
  })

  it('does not run if it would remove more than was shown', async () => {
    const { w, top, ask } = await team()
    const id = await ask({ action: 'delete', id: top })
    await w.link(top)
    expect((await refusalOf(w.call('approval_approve', { id }))).error).toContain('stale')
    expect(await w.shape()).toBe('P P')
  })
})

it("a host's command has its effect shown, and what it calls runs as the agent", async () => {
  const rename = defineCommand({
    name: 'rename',
    description: 'Rename a Creative.',
    input: { id: z.int() },
    kind: 'write',
    preview: async ({ id }) => ({ summary: 'Rename.', lines: [], creative_ids: [id], facts: [] }),
    run: ({ id }, scope) => scope.call('creative_update_service', { id, description: 'Q' }),
  })
  const { w, bot, top, park, textOf } = await team({ commands: [rename] })
  const id = await park(bot.call('rename', { id: top }))
  expect(await textOf(id)).toBe(`update [${top}] "P"\n  - P\n  + Q`)

  await w.share(top, 'bot', 'read')
  expect((await refusalOf(w.call('approval_approve', { id }))).error).toContain('failed')
  expect(await w.shape()).toBe('P')
})
