import { describe, expect, it } from 'vitest'
import { remove, undelete, workTeam } from '../support/work-team.js'

async function family() {
  const team = await workTeam()
  const { w } = team
  const top = await w.add('Top')
  const middle = await w.add('Middle', top)
  const [a, b] = [await w.add('A', middle, { progress: 1 }), await w.add('B', middle)]
  await w.add('Last', top)
  return { ...team, top, middle, a, b }
}

const trashOf = async (who, args = {}) =>
  (await who.call('creative_trash', args)).creatives.map(({ id }) => id)

describe('an undelete', () => {
  it('brings back the place, children, progress, links and messages', async () => {
    const { w, top, middle } = await family()
    await w.link(middle)
    await w.call('topic_message_create', { topic_id: middle, content: 'Kept words' })
    const shape = await w.shape()
    await remove(w, middle)
    expect(await w.shape()).toBe('Top(A B Last)')
    expect(await trashOf(w)).toContain(middle)

    await undelete(w, middle)
    expect(await w.shape()).toBe(shape)
    expect((await w.get(top)).progress).toBe(0.25)
    expect(await w.call('topic_messages', { topic_ids: middle })).toContain('Kept words')
    expect(await trashOf(w)).toEqual([])
    await w.refuses('conflict', () => undelete(w, middle))
  })

  it('leaves a child that has moved since', async () => {
    const { w, middle, b } = await family()
    await remove(w, middle)
    await w.update(b, { parent_id: 0 })
    await undelete(w, middle)
    expect(await w.shape()).toBe('Top(Middle(A) Last) B')
  })

  it('lets an agent take back the delete of its own root', async () => {
    const { w, ada } = await workTeam({ trusted: true })
    const root = await ada.add('Root')
    await ada.add('Child', root)
    await remove(ada, root)
    await undelete(ada, root)
    expect(await w.shape()).toBe('Root(Child)')
  })

  it('goes to the nearest ancestor that is left', async () => {
    const { w, middle, b } = await family()
    await remove(w, b)
    await remove(w, middle)
    expect((await undelete(w, b)).parent_id).toBe((await w.json()).creatives[0].id)
  })

  it('needs write access, and the trash hides what may not be read', async () => {
    const { w, ada, bo, top, b } = await family()
    await w.share(top, 'ada', 'read')
    await w.share(top, 'bo', 'no_access')
    await remove(w, b)
    expect([await trashOf(ada), await trashOf(bo)]).toEqual([[b], []])
    await w.refuses('forbidden', () => undelete(ada, b))
    await w.refuses('not_found', () => undelete(bo, b))
  })
})

describe('history', () => {
  it('says who changed what, newest first', async () => {
    const { w, ada, b } = await family()
    await ada.update(b, { description: 'New', priority: 0, assignee: 'me' })
    await remove(w, b)
    await undelete(ada, b)
    expect((await w.call('creative_history', { id: b })).history).toMatchObject([
      { version: 4, action: 'undeleted', actor: 'ada' },
      { version: 3, action: 'deleted' },
      {
        actor: 'ada',
        previous_description: 'B',
        changes: { priority: { from: 2, to: 0 }, assignee: { from: null, to: 'ada' } },
      },
      { version: 1, action: 'created', at: '2026-01-01T00:00:00.000Z' },
    ])
  })

  it.each([{ limit: 1 }, { max_chars: 1000 }])(
    'gives all earlier text in pages of %j',
    async (size) => {
      const { w } = await workTeam()
      const texts = ['one', '"😀\n'.repeat(900) + '.', 'three', 'x'.repeat(2500)]
      const id = await w.add(texts[0])
      for (const description of [...texts.slice(1), 'now']) await w.update(id, { description })

      const found = ['', '', '', '', '']
      let cursor
      do {
        const page = await w.call('creative_history', { id, cursor, ...size })
        expect(JSON.stringify(page).length).toBeLessThanOrEqual(size.max_chars ?? 40_000)
        for (const entry of page.history)
          found[entry.version - 1] += entry.previous_description ?? entry.action
        cursor = page.next_cursor
      } while (cursor)
      expect(found).toEqual(['created', ...texts])
    },
  )
})

describe('a version', () => {
  it('lets if_version refuse to overwrite an unseen change', async () => {
    const { w, ada, b } = await family()
    await ada.update(b, { description: 'Theirs', if_version: 1 })
    const refusal = await w.refuses('conflict', () =>
      w.update(b, { description: 'Mine', if_version: 1 }),
    )
    expect(refusal.details.version).toBe(2)
  })

  it('does not rise with an update that changes nothing, or with progress from below', async () => {
    const { w, middle, a, b } = await family()
    const same = {
      description: 'B',
      tags: [],
      blocked_by: [],
      hold: '',
      archived: false,
      reopen: true,
    }
    expect((await w.update(b, { ...same, parent_id: middle })).version).toBe(1)
    expect((await w.update(b, { after_id: a })).version).toBe(1)
    expect((await w.update(a, { before_id: b })).version).toBe(1)
    expect((await w.update(b, { before_id: a, progress: 1 })).version).toBe(2)
    expect((await w.get(middle)).version).toBe(1)
  })
})
