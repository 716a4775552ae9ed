import { describe, expect, it } from 'vitest'
import { TEAM_ON_EACH_STORE } from '../support/each-store.js'
import { continuation, expectRefused, numbers, topicTeam } from '../support/topic-team.js'
import { dump } from '../support/workspace.js'

const PNG = Buffer.from('89504e470d0a1a0a00ff80', 'hex')
const png = (filename = 'shot.png', bytes = PNG) => ({ filename, data: bytes.toString('base64') })
const urlIn = (content) => /pleach:\/\/assets\/\S+/.exec(content)[0]

describe.each(TEAM_ON_EACH_STORE)('images on the %s store', (_, team) => {
  it('show as markers after the text, or alone, and are counted', async () => {
    const t = await team()
    await t.post('Look', { images: [png('folder/shot.png')] })
    await t.post(undefined, { images: [{ filename: 'shot.png', data: PNG }] })
    const texts = await t.texts({ order: 'asc' })
    const [first, second] = texts.map(
      (text) => `[image "shot.png", image/png, 11 bytes: ${urlIn(text)} ]`,
    )
    expect(texts).toEqual([`Look\n${first}`, second])
    expect(first).not.toBe(second)
    expect((await t.describe()).message_chars).toBe(texts.join('').length)
    for (const text of texts)
      expect(await t.bot.call('image_read', { url: urlIn(text) })).toMatchObject({
        ...png(),
        content_type: 'image/png',
      })
  })

  it('page through content_offset', async () => {
    const t = await team()
    await t.post('', { images: numbers(20).map((n) => png(`${'n'.repeat(150)}${n}.png`)) })
    const fragments = []
    for (let args = {}; args;) {
      const entry = await t.page({ ...args, max_chars: 1000 })
      fragments.push(entry.messages[0].content)
      args = entry.has_more && continuation(entry)
    }
    expect(fragments.length).toBeGreaterThan(4)
    expect([fragments.join('')]).toEqual(await t.texts())
  })

  it('stay, each once, through any edit of the text', async () => {
    const t = await team()
    const id = await t.post('', { images: [png()] })
    const [marker] = await t.texts()
    for (const [content, expected] of [
      ['New', `New\n${marker}`],
      [`Newer\n${marker}`, `Newer\n${marker}`],
      ['', marker],
    ]) {
      await t.owner.call('message_edit', { id, content })
      expect(await t.texts()).toEqual([expected])
    }
  })

  it('are kept by a branch, and go with their last message', async () => {
    const t = await team()
    const id = await t.post('', { images: [png()] })
    const [content] = await t.texts()
    const branch = await t.owner.call('topic_branch', { source_topic_id: t.topic, comment_ids: id })
    const [copy] = (await t.page({ topic_ids: branch.id })).messages
    expect(copy.content).toBe(content)

    const read = () => t.owner.call('image_read', { url: urlIn(content) })
    await t.owner.call('message_delete', { id })
    expect(await read()).toMatchObject(png())
    await t.owner.call('message_delete', { id: copy.id })
    await expectRefused(t.owner, read, 'not_found')
    expect(await dump(t.owner.store)).toMatchObject({
      images: [],
      image_bytes: [],
      attachments: [],
    })
  })

  it('are hidden from those who may not see the message, even with the URL', async () => {
    const t = await team()
    await t.post('', { images: [png()], to: 'editor' })
    const url = urlIn((await t.texts())[0])
    await t.post(url, {}, t.bot)
    await expectRefused(t.owner, () => t.bot.call('image_read', { url }), 'not_found')
    expect(await t.editor.call('image_read', { url })).toMatchObject(png())
    await t.share('editor', 'no_access')
    await expectRefused(t.owner, () => t.editor.call('image_read', { url }), 'not_found')
  })
})

describe('an upload', () => {
  it.each([
    [
      'over 10 MB',
      png('bad', Buffer.concat([PNG], 10 * 2 ** 20 + 1)),
      'too_large',
      /"bad".*10,485,760.*Scale/,
    ],
    ['empty', png('bad', Buffer.alloc(0)), 'invalid', /"bad" is not PNG/],
    [
      'a web page',
      png('bad', Buffer.from('<!DOCTYPE html><p><svg ></svg>')),
      'invalid',
      /"bad" is not PNG/,
    ],
    [
      'not base64',
      { filename: 'bad', data: 'data:image/png;base64,AA' },
      'invalid',
      /"bad".*base64/,
    ],
  ])('that is %s is refused by name', async (_, image, code, words) => {
    const t = await topicTeam()
    await expectRefused(t.owner, () => t.post('Look', { images: [png(), image] }), code, words)
  })

  it('is known as SVG behind a declaration, a long comment and a doctype', async () => {
    const t = await topicTeam()
    const svg = `\ufeff<?xml version="1.0"?>\n<!-- ${'a > b '.repeat(600)}-->\n<!DOCTYPE svg [<!ENTITY a "b">]>\n<svg/>`
    await t.post('', { images: [png('logo', Buffer.from(svg))] })
    expect((await t.texts())[0]).toContain('image/svg+xml')
  })
})

describe('once', () => {
  it('makes a post, a topic and a branch only one time', async () => {
    const t = await topicTeam()
    const comment_ids = await t.post('First')
    for (const [once, args, change] of [
      [
        'message_post',
        { topic_id: t.topic, images: [png()] },
        { images: [png('shot.png', Buffer.concat([PNG], 12))] },
      ],
      ['topic_message_create', { topic_id: t.topic, content: 'Hi' }, { content: 'Ho' }],
      ['topic_create', { creative_id: t.creative, name: 'New' }, { name: 'Other' }],
      ['topic_branch', { source_topic_id: t.topic, comment_ids }, { name: 'Other' }],
    ]) {
      const answer = await t.bot.call(once, { ...args, once })
      const before = await dump(t.owner.store)
      expect(await t.bot.call(once, { ...args, once })).toEqual(answer)
      expect(await dump(t.owner.store)).toEqual(before)
      await expectRefused(
        t.owner,
        () => t.bot.call(once, { ...args, ...change, once }),
        'conflict',
        /once key/,
      )
    }
  })
})
