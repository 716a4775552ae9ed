import { describe, expect, it } from 'vitest'
import { lines } from '../support/creative-calls.js'
import { readyIds, remove, undelete, workTeam } from '../support/work-team.js'
import { dump, refusalOf } from '../support/workspace.js'

async function garden() {
  const team = await workTeam()
  const { w } = team
  const top = await w.add('Top')
  await w.add('First', top, { progress: 1 })
  const bed = await w.add('Bed', top)
  const [dig, sow] = [await w.add('Dig', bed), await w.add('Sow', bed)]
  const seed = await w.add('Seed', sow)
  return { ...team, top, bed, dig, sow, seed, last: await w.add('Last', top) }
}

const removeAll = async (who, id) =>
  (await who.batch({ action: 'delete', id, subtree: true })).results[0]
const trashOf = async (who) =>
  (await who.call('creative_trash')).creatives.map((one) => [one.id, one.descendant_count])

describe('a delete with subtree', () => {
  it('is one entry of the trash, and comes back whole with the links to it', async () => {
    const { w, top, bed, dig, seed, last } = await garden()
    await w.link(seed, last)
    await w.link(last, dig)
    await w.update(dig, { priority: 0 })
    const [shape, { progress }] = [await w.shape(), await w.get(top)]

    const { descendant_count, freed } = await removeAll(w, bed)
    expect([descendant_count, freed.links_deleted.count]).toEqual([4, 1])
    expect(await w.shape()).toBe('Top(First Last)')
    expect(await trashOf(w)).toEqual([
      [freed.links_deleted.ids[0], 0],
      [bed, 4],
    ])

    expect((await undelete(w, bed)).descendant_count).toBe(4)
    expect([await w.shape(), (await w.get(top)).progress]).toEqual([shape, progress])
    expect(await trashOf(w)).toEqual([])
  })

  it('takes back an import of 704, and brings that back in order', async () => {
    const { w } = await workTeam()
    const plan = lines(703, (at) => `${at % 19 === 0 ? '' : '  '}- [ ] Item ${at}`)
    const top = await w.add('Import')
    await w.importText(plan, { parent_id: top })
    const shape = await w.shape({ max_chars: 200_000 })

    await removeAll(w, top)
    expect([await w.shape(), await trashOf(w)]).toEqual(['', [[top, 703]]])
    await undelete(w, top)
    expect(await w.shape({ max_chars: 200_000 })).toBe(shape)
  })

  it('is erased whole by a purge', async () => {
    const { w, bed, seed } = await garden()
    await w.call('topic_message_create', { topic_id: seed, content: 'Seed talk' })
    await removeAll(w, bed)
    expect((await w.call('purge', { trash: true })).creative_count).toBe(4)
    expect(JSON.stringify(await dump(w.store))).not.toMatch(/Seed|Sow|Dig/)
    expect((await w.call('doctor')).problems).toEqual([])
  })

  it.each(['read', 'no_access'])('is refused to one who has %s on a part', async (level) => {
    const { w, bed, seed } = await garden()
    const guest = await w.person('guest', { access: 'no_access' })
    await w.share(bed, 'guest', 'write')
    await w.share(seed, 'guest', level)
    const readable = level === 'read' ? 3 : 2
    expect(await guest.call('creative_subtree', { id: bed })).toEqual({
      descendant_count: readable,
      may_delete: false,
    })
    await w.refuses('forbidden', () => removeAll(guest, bed))

    await removeAll(w, bed)
    expect(await trashOf(guest)).toEqual([[bed, readable]])
  })

  it('leaves a link in the trash until its origin is back too', async () => {
    const { w, bed, last } = await garden()
    const link = await w.link(last, bed)
    const shape = await w.shape()
    await removeAll(w, bed)
    await remove(w, last)
    await undelete(w, bed)
    expect(await trashOf(w)).toContainEqual([link, 0])
    await undelete(w, last)
    expect([await w.shape(), await trashOf(w)]).toEqual([shape, []])
  })

  it('is not undone when a part of it would wait for itself', async () => {
    const { w, bed, seed } = await garden()
    const [early, late] = [await w.add('Early'), await w.add('Late', 0, { blocked_by: [seed] })]
    await w.update(seed, { blocked_by: [early] })
    await removeAll(w, bed)
    await w.update(early, { blocked_by: [late] })
    expect((await w.refuses('conflict', () => undelete(w, bed))).message).toMatch(/wait for itself/)
  })

  it('is not undone when a link in it would contain itself', async () => {
    const { w, top, bed } = await garden()
    const other = await w.add('Other')
    await w.link(other, bed)
    await removeAll(w, bed)
    await w.update(top, { parent_id: other })
    expect((await w.refuses('conflict', () => undelete(w, bed))).message).toMatch(/contain itself/)
  })

  it('by an agent shows its size to the approver, and is not run once that has changed', async () => {
    const { w, ada, bed, seed } = await garden()
    await refusalOf(removeAll(ada, bed))
    const [{ id }] = (await w.call('approval_list')).approvals
    expect(JSON.stringify(await w.call('approval_show', { id }))).toContain('and the 3 under it')

    await w.add('Added since', seed)
    await w.call('approval_approve', { id }).catch(() => undefined)
    expect(await w.shape()).toContain('Added since')
  })
})

describe('a delete says what it freed', () => {
  it('names the children that moved up, what it unblocked and the claims that it ended', async () => {
    const { w, ada, bed, dig, sow, last } = await garden()
    await w.update(last, { blocked_by: [bed] })
    await ada.update(bed, { assignee: 'me' })
    const [{ freed, warnings }] = (await remove(w, bed)).results
    expect(freed).toEqual({
      moved_up: { count: 2, ids: [dig, sow] },
      unblocked: { count: 1, ids: [last] },
      claims_ended: { count: 1, ids: [bed] },
    })
    expect(warnings).toEqual([
      `Moved up: [${dig}] "Dig", [${sow}] "Sow".`,
      `Unblocked: [${last}] "Last".`,
      `Claims ended: [${bed}] "Bed" (ada).`,
    ])
  })

  it('names a group that it emptied or finished', async () => {
    const { w, top, bed, sow, seed, last } = await garden()
    expect((await remove(w, seed)).results[0].freed).toEqual({ emptied: { count: 1, ids: [sow] } })
    expect(await readyIds(w)).toContain(sow)
    expect((await remove(w, last)).results[0].freed).toBeUndefined()
    expect((await removeAll(w, bed)).freed).toEqual({ finished: { count: 1, ids: [top] } })
  })

  it('counts all that a hold had stopped, and lists the first twenty', async () => {
    const { w } = await workTeam()
    const top = await w.add('Top')
    await w.importText(
      lines(30, (at) => `- [ ] Item ${at}`),
      { parent_id: top },
    )
    await w.update(top, { hold: 'later' })
    const [{ freed, warnings }] = (await remove(w, top)).results
    expect([freed.unblocked.count, freed.unblocked.ids.length]).toEqual([30, 20])
    expect(warnings[1]).toMatch(/^Unblocked: .* and 27 more\.$/)
  })

  it('says nothing of what the caller may not read', async () => {
    const { w, bed, dig, last } = await garden()
    const guest = await w.person('guest', { access: 'no_access' })
    await w.share(bed, 'guest', 'write')
    await w.update(last, { blocked_by: [dig] })
    await w.link(dig)
    expect((await remove(guest, dig)).results[0].freed).toBeUndefined()
  })
})
