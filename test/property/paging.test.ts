import fc from 'fast-check'
import { expect, test } from 'vitest'
import { times } from '../support/fuzz-dice.js'
import { history, post, reading, text, textOf, write } from '../support/paging-inputs.js'
import { maySee, modelledWorld } from '../support/paging-model.js'
import { ANY_BREAK, ask, askUntilPage } from '../support/paging-reader.js'

const UNKNOWN_TOPIC = 9_999
const endOf = (fragment) => fragment.start + fragment.content.length
const isLast = (fragment) => endOf(fragment) === fragment.length
const sizeOf = (messages) => messages.reduce((sum, { content }) => sum + content.length, 0)
const idsOf = (messages) => messages.map(({ id }) => id)

async function scene(writes, { reader, places, args }) {
  const world = await modelledWorld()
  await world.apply(writes)
  return {
    world,
    caller: world.owner.as(reader),
    args: { ...args, topic_ids: places.map((place) => world.topics[place]) },
    visible: (topicId) => world.visible(topicId, reader, args.include_system),
  }
}

function forAll(extra, check, numRuns = 80) {
  const property = fc.asyncProperty(history, reading, extra, async (writes, how, value) =>
    check(await scene(writes, how), value),
  )
  return fc.assert(property, { seed: 20_260_101, numRuns: times(numRuns), endOnFailure: true })
}

/** Follows every continuation. A long message is read in larger pages after its first few. */
async function* pagesOf(caller, args) {
  const calls = [args]
  for (let turn = 0; calls.length > 0; turn++) {
    if (turn > 500) throw new Error('The continuations never end.')
    const call = calls.shift()
    const used = turn < 25 ? call : { ...call, max_chars: Math.max(call.max_chars, 6_001) }
    const page = await askUntilPage(caller, used)
    calls.push(...page.entries.flatMap((entry) => entry.more ?? []))
    yield { ...page, call: used, turn }
  }
}

test('law 1: no answer or refusal is longer than max_chars', () => {
  const slip = fc.constantFrom(
    { cursor: 'damaged' },
    { content_offset: 999_999 },
    { order: '"'.repeat(500) },
    { ['key'.repeat(200)]: 1 },
    { topic_ids: Array.from({ length: 21 }, (_, at) => at + 1) },
  )
  return forAll(slip, async ({ caller, args }, wrong) => {
    const expectBounded = async (call) => {
      const { sent } = await ask(caller, call)
      expect(sent.length).toBeLessThanOrEqual(Math.max(160, call.max_chars))
    }
    await expectBounded({ ...args, ...wrong })
    for await (const { call } of pagesOf(caller, args)) await expectBounded(call)
  })
})

test('law 2: each message that stayed is read once and whole, whatever is written meanwhile', () => {
  const meanwhile = fc.array(fc.array(write, { maxLength: 4 }), { minLength: 3, maxLength: 8 })
  const check = async ({ world, caller, args, visible }, rounds) => {
    const snapshot = new Map(
      args.topic_ids.flatMap(visible).map((now) => [now.id, { now, ...now, read: '', times: 0 }]),
    )

    for await (const { entries, turn } of pagesOf(caller, args)) {
      for (const { topic_id, messages } of entries) {
        for (const fragment of messages) {
          const known = snapshot.get(fragment.id)
          expect(known).toMatchObject({ topic: topic_id, stay: known?.now.stay, times: 0 })
          if (fragment.restarted) known.read = ''
          expect(fragment.start).toBe(known.read.length)
          expect(fragment.content.isWellFormed()).toBe(true)
          known.read += fragment.content
          if (!isLast(fragment)) continue
          expect(known.read).toBe(known.now.content)
          known.times++
        }
      }
      await world.apply(rounds[turn] ?? [])
    }

    const stayed = [...snapshot.values()].filter(({ now, stay }) => now.stay === stay)
    expect(idsOf(stayed.filter(({ times }) => times !== 1))).toEqual([])
  }
  return forAll(meanwhile, check, 200)
})

test('law 3: a page moves forward, or its refusal names a budget that works', () =>
  forAll(fc.nat(300), async ({ caller, args, visible }, spare) => {
    for await (const { call, entries } of pagesOf(caller, args)) {
      const hasRows = entries.some((entry) => visible(entry.topic_id).length > 0)
      expect(sizeOf(entries.flatMap((entry) => entry.messages)) > 0).toBe(hasRows)

      const { refusal } = await ask(caller, call)
      if (!refusal) continue
      expect(refusal.code).toBe('too_large')
      expect(refusal.min_chars).toBeGreaterThan(call.max_chars)
      if (entries.length === 1) expect(refusal.min_chars).toBeLessThanOrEqual(1_000)
      const again = await ask(caller, { ...call, max_chars: refusal.min_chars + spare })
      expect(again.refusal).toBeUndefined()
    }
  }))

test('law 4: a message edited between two fragments starts again, and says so', () => {
  const edit = fc.tuple(textOf(fc.integer({ min: 5_000, max: 20_000 })), text, fc.nat(2))
  return forAll(edit, async ({ world, caller, args, visible }, [before, after, pagesBefore]) => {
    const id = await world.add({ place: 0, kind: 'public', author: 'bot', content: before })
    const [topic] = world.topics
    const read = async (call) => (await askUntilPage(caller, call)).entries[0]

    let entry = await read({ ...args, topic_ids: topic, max_chars: 1_000 })
    for (let page = 0; page < pagesBefore; page++) entry = await read(entry.more)
    const untouched = (await read(entry.more)).messages[0]
    expect(untouched).toMatchObject({ id, start: endOf(entry.messages[0]), restarted: false })

    await world.change(visible(topic)[0], { op: 'edit', content: `y${after}` })
    const [fragment] = (await read(entry.more)).messages
    expect(fragment).toMatchObject({ id, start: 0, restarted: true, length: after.length + 1 })
    expect(fragment.content).toBe(`y${after}`.slice(0, fragment.content.length))
  })
})

test('law 5: every topic has an entry, whose counts and flags are true', () =>
  forAll(fc.nat(3), async ({ caller, args, visible }, offset) => {
    const topic_ids = [...args.topic_ids, UNKNOWN_TOPIC]
    const { entries, truncated } = await askUntilPage(caller, { ...args, topic_ids, offset })
    expect(entries.map((entry) => entry.topic_id)).toEqual(topic_ids)
    expect(entries.pop().error).toMatch(/not found/)

    for (const entry of entries) {
      const all = visible(entry.topic_id)
      const window = all.slice(offset, offset + args.limit)
      const finished = entry.messages.filter(isLast).length
      expect(idsOf(entry.messages)).toEqual(idsOf(window.slice(0, entry.messages.length)))
      expect(entry).toMatchObject({
        total_count: all.length,
        total_chars: sizeOf(all),
        returned_count: entry.messages.length,
        returned_chars: sizeOf(entry.messages),
        limited: finished < window.length,
        skipped: window.length > 0 && entry.messages.length === 0,
      })
      expect(entry.more?.offset).toBe(
        offset + finished < all.length ? offset + finished : undefined,
      )
    }
    if (args.format === 'json') expect(truncated).toBe(entries.some((entry) => entry.limited))
  }))

test('law 5: totals are as of now on every page', () =>
  forAll(fc.array(write, { minLength: 4 }), async ({ world, caller, args, visible }, writes) => {
    for await (const { entries, turn } of pagesOf(caller, args)) {
      for (const { topic_id, total_count, total_chars } of entries) {
        const all = visible(topic_id)
        expect([total_count, total_chars]).toEqual([all.length, sizeOf(all)])
      }
      if (turn === writes.length) return
      await world.apply([writes[turn]])
    }
  }))

test('law 5: order changes only the order', () =>
  forAll(fc.nat(2), async ({ caller, args }, offset) => {
    const read = async (order) => {
      const { entries, refusal } = await ask(caller, { ...args, offset, order })
      const bare = entries?.map((entry) => ({ ...entry, more: { ...entry.more, order: '' } }))
      return bare ?? refusal.min_chars
    }
    expect(await read('asc')).toEqual(await read('desc'))
  }))

test('law 6: what the caller may not see changes no character of any page', () => {
  const posts = fc.array(post, { maxLength: 14, size: 'max' })
  const property = fc.asyncProperty(posts, posts, reading, async (shared, later, how) => {
    const isHidden = (one) => !maySee(one, how.reader, how.args.include_system)
    const transcript = async ({ caller, args }) => {
      const sent = []
      for await (const page of pagesOf(caller, args)) sent.push(page.sent)
      return sent
    }

    // Where a hidden message was, the twin has only the gap in the numbers.
    const gap = { kind: 'public', author: 'owner', content: 'gap' }
    const twin = await scene([], how)
    for (const one of shared) {
      const id = await twin.world.add(isHidden(one) ? { ...one, ...gap } : one)
      if (isHidden(one)) await twin.world.change({ id, author: 'owner' }, { op: 'delete' })
    }
    // A last public message in each topic puts both snapshots at the same arrival.
    const closing = [0, 1, 2].map((place) => ({ op: 'post', place, ...gap }))
    await twin.world.apply(closing)

    const real = await scene([...shared, ...closing, ...later.filter(isHidden)], how)
    expect(await transcript(real)).toEqual(await transcript(twin))
  })
  return fc.assert(property, { seed: 20_260_101, numRuns: times(50), endOnFailure: true })
})

test('law 7: no text of a message passes for a header or a More line', () =>
  forAll(fc.nat(2), async ({ caller, args, visible }, offset) => {
    const call = { ...args, offset, format: 'markdown', order: 'desc', max_chars: 200_000 }
    const expected = args.topic_ids.flatMap((id) => {
      const rest = visible(id).slice(offset)
      return [
        `## Topic ${id}`,
        ...rest.slice(0, args.limit).map((message) => `### [${message.id}]`),
        ...(rest.length > args.limit ? [`More: topic_messages {"topic_ids":"${id}"`] : []),
      ]
    })

    const lines = (await caller.call('topic_messages', call)).split(ANY_BREAK)
    const unquoted = lines.filter((line) => line !== '' && !line.startsWith('> '))
    expect(unquoted.map((line, at) => line.slice(0, expected[at]?.length))).toEqual(expected)
  }))
