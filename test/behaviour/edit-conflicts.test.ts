import { describe, expect, it } from 'vitest'
import { undoes } from '../../src/domain/planning/edit/text-edit.js'
import { HOUR, remove, workTeam } from '../support/work-team.js'
import { dump, refusalOf } from '../support/workspace.js'

async function sharedText() {
  const team = await workTeam({ trusted: true })
  return { ...team, id: await team.w.add('Plan\nDig') }
}

const told = async (who) => (await who.call('attention_list', { kind: 'replaced_text' })).items

describe('an edit of a text', () => {
  it.each([
    ['drops a line that was added', 'a', 'a\nb', 'a\nc', true],
    ['brings back a line that was removed', 'a\nb', 'a', 'a\nb\nc', true],
    ['takes back a new order', 'a\nb', 'b\na', 'a\nb', true],
    ['adds to it', 'a', 'a\nb', 'a\nb\nc', false],
    ['changes another line', 'a', 'a\nb', 'z\nb', false],
    ['changes only the line ends', 'a', 'a\r\nb', 'a\nb\n', false],
  ])('that %s is told apart', (_, first, second, third, isUndone) => {
    const earlier = { before: first, after: second }
    expect(undoes({ before: second, after: third }, earlier)).toBe(isUndone)
  })

  it('warns the later writer, and tells the earlier one where theirs is kept', async () => {
    const { w, ada, bo, id } = await sharedText()
    expect(await ada.update(id, { description: 'Plan\nDig\nWater' })).not.toHaveProperty('warnings')

    expect((await bo.update(id, { description: 'Plan\nDig\nWeed' })).warnings).toEqual([
      `This replaced text that ada wrote in Creative ${id}. Theirs is kept in its history, as version 2.`,
    ])
    expect(await told(ada)).toMatchObject([
      {
        title: `bo replaced text that you wrote in [${id}] "Plan".`,
        detail: 'Yours is kept in its history, as version 2.',
      },
    ])
    expect(await ada.call('brief')).toMatch(/text was replaced/i)
    expect([await told(bo), await told(w)]).toEqual([[], []])
  })

  it('names each writer whose edit is lost, past other changes and in a batch', async () => {
    const { w, ada, bo, id } = await sharedText()
    await ada.update(id, { description: 'Plan\nDig\nWater' })
    await bo.update(id, { description: 'Plan\nDig\nWater\nWeed' })
    for (let at = 0; at < 60; at++) await bo.update(id, { priority: at % 2 })
    expect(await told(ada)).toEqual([])

    const { results } = await w.batch({ action: 'update', id, description: 'Plan\nDig deep' })
    expect(results[0].warnings).toEqual([
      expect.stringMatching(/bo wrote.*version 3/),
      expect.stringMatching(/ada wrote.*version 2/),
    ])
    expect((await w.call('creative_version', { id, version: 4 })).description).toMatch(/Weed$/)
  })

  it('tells without a warning when the writer names the version that it read', async () => {
    const { w, ada, id } = await sharedText()
    await w.update(id, { description: 'Mine' })
    const answer = await ada.update(id, { description: 'Hers', if_version: 2 })
    expect(answer).not.toHaveProperty('warnings')
    expect(await told(w)).toHaveLength(1)
  })

  it("says nothing of one's own text, or of one that is a day old", async () => {
    const { ada, bo, clock, id } = await sharedText()
    await ada.update(id, { description: 'One' })
    expect(await ada.update(id, { description: 'Two' })).not.toHaveProperty('warnings')
    clock.advance(24 * HOUR)
    expect(await bo.update(id, { description: 'Three' })).not.toHaveProperty('warnings')
    expect(await told(ada)).toEqual([])
  })

  it('stops telling once it is dismissed, written again, unreadable or purged', async () => {
    const { w, ada, bo, id } = await sharedText()
    const clash = async (round: number) => {
      await ada.update(id, { description: `Hers ${round}` })
      expect(await told(ada)).toEqual([])
      await bo.update(id, { description: `His ${round}` })
      expect(await told(ada)).toHaveLength(1)
    }
    await clash(1)
    await clash(2)
    await ada.call('attention_dismiss', { kind: 'replaced_text' })
    expect(await told(ada)).toEqual([])

    await clash(3)
    await w.share(id, 'ada', 'no_access')
    expect(await told(ada)).toEqual([])

    await remove(w, id)
    await w.call('purge', { trash: true })
    expect((await dump(w.store)).undone_edits).toEqual([])
  })
})

describe('an earlier text', () => {
  it('comes back as a new version, which can be taken back too', async () => {
    const { w, id } = await sharedText()
    await w.update(id, { priority: 1 })
    await w.update(id, { description: 'Other' })

    expect(await w.call('creative_revert', { id, version: 2 })).toMatchObject({ version: 4 })
    expect(await w.get(id)).toMatchObject({ description: 'Plan\nDig', priority: 1 })
    await w.call('creative_revert', { id, version: 3, if_version: 4 })
    expect((await w.get(id)).description).toBe('Other')
  })

  it('is refused for a version that never was, a stale reader and one who may only read', async () => {
    const { w, ada, id } = await sharedText()
    await w.update(id, { description: 'Other' })
    await w.share(id, 'ada', 'read')

    const unknown = await w.refuses('not_found', () =>
      w.call('creative_revert', { id, version: 3 }),
    )
    expect(unknown.message).toContain('Its latest is 2')
    await w.refuses('conflict', () => w.call('creative_revert', { id, version: 1, if_version: 1 }))
    await w.refuses('forbidden', () => ada.call('creative_revert', { id, version: 1 }))
    await w.share(id, 'ada', 'no_access')
    await w.refuses('not_found', () => ada.call('creative_version', { id, version: 1 }))
  })

  it('can be left out of the history, and an outline can name the version', async () => {
    const { w, id } = await sharedText()
    await w.update(id, { description: 'Other' })

    const { history } = await w.call('creative_history', { id, include_text: false })
    expect(history[0]).toMatchObject({ version: 2, description_replaced: true })
    expect(JSON.stringify(history)).not.toContain('Dig')
    expect(await w.outline({ id, include_version: true })).toContain('Other (0%) version 2')
  })
})

describe('tags and blockers, one at a time', () => {
  it('keep what another added, and take a tag in any letter case', async () => {
    const { w, ada, id } = await sharedText()
    const [a, b, c] = [await w.add('A'), await w.add('B'), await w.add('C')]
    await ada.update(id, { tags: 'UI,bug', blocked_by: [a, b] })

    const edit = { add_tags: 'ui,docs', remove_tags: 'BUG', add_blockers: c, remove_blockers: a }
    const { version } = await w.update(id, edit)
    expect(await w.get(id)).toMatchObject({ tags: ['UI', 'docs'], open_blockers: [b, c] })
    expect(await w.shape({ tags: 'docs' })).toBe('Plan')
    expect(await w.shape({ tags: 'bug' })).toBe('')
    expect((await w.update(id, edit)).version).toBe(version)
  })

  it('take refs and links, and are named in a preview', async () => {
    const { w, id } = await sharedText()
    const { results } = await w.batch(
      { action: 'create', ref: 'first', description: 'First' },
      { action: 'update', id, add_blockers: '$first' },
    )
    const first = results[0].id
    expect((await w.get(id)).blocked_by).toEqual([first])

    const asker = await w.agent('asker')
    const operation = { action: 'update', id, remove_blockers: first, add_tags: 'soon' }
    const { approval_id } = await refusalOf(asker.batch(operation))
    const { preview } = await w.call('approval_show', { id: approval_id })
    expect(preview[0]).toContain(`add the tags "soon", stop it waiting for [${first}]`)

    await w.update(id, { remove_blockers: await w.link(first) })
    expect(await w.get(id)).not.toHaveProperty('blocked_by')
  })

  it('leave a hidden blocker alone, and one in the trash too', async () => {
    const { w, ada, id } = await sharedText()
    const [hidden, trashed, other] = [await w.add('H'), await w.add('T'), await w.add('O')]
    await w.update(id, { blocked_by: [hidden, trashed] })
    await w.share(hidden, 'ada', 'no_access')
    await remove(w, trashed)

    await ada.update(id, { remove_blockers: hidden, add_blockers: other })
    await w.call('creative_undelete', { id: trashed })
    expect((await w.get(id)).blocked_by).toEqual([hidden, trashed, other])
  })

  it('refuse a contradiction, a cycle, a note and a list over its limit', async () => {
    const { w, id } = await sharedText()
    const waiting = await w.add('Waits', undefined, { blocked_by: id })
    const note = await w.add('Note', undefined, { note: true })
    await w.update(id, { tags: Array.from({ length: 50 }, (_, at) => `t${at}`) })

    for (const [code, edit] of [
      ['invalid', { tags: 'a', add_tags: 'b' }],
      ['invalid', { add_tags: 'a', remove_tags: 'A' }],
      ['invalid', { blocked_by: '', remove_blockers: waiting }],
      ['invalid', { add_blockers: waiting, remove_blockers: waiting }],
      ['conflict', { add_blockers: waiting }],
      ['conflict', { add_blockers: note }],
      ['not_found', { add_blockers: 999 }],
      ['too_large', { add_tags: 'one more' }],
    ] as const)
      expect((await w.refuses(code, () => w.update(id, edit))).code).toBe(code)
  })
})
