import { describe, expect, it } from 'vitest'
import { lines, treeWorkspace } from '../support/creative-calls.js'

const similar = async (w, text: string, more = {}) =>
  (await w.call('creative_similar', { text, ...more })).creatives.map(({ id }) => id)

/** Enough later tasks that an earlier one is found only by its words. */
const bury = (w) => w.importText(lines(150, (at) => `- [ ] Chore ${at}`))

const REWORDINGS = [
  ['Fix login crash on Safari', 'Safari: login page crashes'],
  ['Add retries to the uploader', 'Retry uploads'],
  ['Export the report as CSV', 'CSV export for reports'],
  ['Upgrade to Node 22', 'Node 22 upgrade'],
  ['Upgrade Node in the build image', 'Upgrade the build image to Node 22'],
  ['Rate limiting for the public API', 'Implement public API rate limits'],
  ['Größe der Vorschau ändern', 'VORSCHAU: GRÖSSE ÄNDERN'],
  ['修复登录页面崩溃', '登录页面崩溃问题'],
  ['ログイン画面のクラッシュを修正', 'ログイン画面がクラッシュする'],
  ['로그인 페이지 충돌 수정', '로그인 페이지에서 충돌'],
]

describe('creative_similar', () => {
  it.each(REWORDINGS)('finds %j by %j, and the other way', async (one, other) => {
    for (const [filed, asked] of [
      [one, other],
      [other, one],
    ]) {
      const w = await treeWorkspace()
      const id = await w.add(`${filed}\n\nSome details.`)
      await bury(w)
      expect(await similar(w, asked)).toEqual([id])
    }
  })

  it.each([
    ['Migrate the billing tables, part 1', 'Migrate the billing tables, part 2'],
    ['Release notes for v1.2', 'Release notes for v2.1'],
    ['Roll out the new router in zone A', 'Roll out the new router in zone B'],
    ['Translate the handbook, volume II', 'Translate the handbook, volume III'],
    ['翻译用户手册第一章', '翻译用户手册第二章'],
    ['Write tests for the parser', 'Write tests for the lexer'],
    ['Fix the bug in the header', 'Fix the bug in the importer'],
    ['Login', 'Login page shows the wrong logo'],
    ['!!!', '???'],
  ])('tells %j from %j', async (filed, asked) => {
    const w = await treeWorkspace()
    await w.add(filed)
    expect(await similar(w, asked)).toEqual([])
  })

  it('takes a family of tasks from one pattern for no repeats, but finds a repeat in it', async () => {
    const w = await treeWorkspace()
    const title = (language) => `Translate the settings page into ${language}`
    const french = await w.add(title('French'))
    for (const language of ['German', 'Polish', 'Greek']) await w.add(title(language))

    expect(await similar(w, title('Dutch'))).toEqual([])
    expect(await similar(w, 'Settings page: translate to French')).toEqual([french])
  })

  it('finds a recent task by words that are too short for the index', async () => {
    const w = await treeWorkspace()
    const id = await w.add('CI on QA')
    expect(await similar(w, 'QA CI')).toEqual([id])
  })

  it('leaves out what is done, archived, deleted, a note or a link', async () => {
    const w = await treeWorkspace()
    const title = 'Rotate the signing keys'
    const shelf = await w.add('Shelf')
    await w.add(title, shelf)
    await w.update(shelf, { archived: true })
    await w.add(title, undefined, { progress: 1 })
    await w.add(title, undefined, { note: true })
    await w.batch({ action: 'delete', id: await w.add(title) })
    const held = await w.add(title)
    await w.update(held, { hold: 'Later' })
    await w.link(held)

    expect(await w.call('creative_similar', { text: title })).toMatchObject({
      creatives: [{ id: held, state: 'held', similarity: 1 }],
      has_more: false,
    })
  })

  it('puts the most alike first, and says when there are more', async () => {
    const w = await treeWorkspace()
    const same = await w.add('Rotate the signing keys')
    await w.add('Rotate the signing keys yearly')
    const answer = await w.call('creative_similar', { text: 'Rotate signing keys', limit: 1 })
    expect(answer).toMatchObject({ creatives: [{ id: same }], has_more: true })
  })

  it('gives a guest the same answer, whatever they may not read', async () => {
    const w = await treeWorkspace()
    const guest = await w.person('guest', { access: 'no_access' })
    const shared = await w.add('Shared')
    const id = await w.add('Fix login crash on Safari', shared)
    await w.share(shared, 'guest', 'read')
    const ask = () => guest.call('creative_similar', { text: 'Safari: login page crashes' })
    const before = await ask()

    await w.importText(lines(300, () => '- [ ] Safari: login page crashes'))
    expect(before.creatives).toMatchObject([{ id }])
    expect(await ask()).toEqual(before)
  })
})
