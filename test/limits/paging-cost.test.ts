import { expect, test } from 'vitest'
import { continuation, numbers, topicTeam } from '../support/topic-team.js'

/** Wraps the store's reads, and gives a function that tells what a call took from it. */
function meter(store) {
  const read = store.read.bind(store)
  let cost
  const counting =
    (tx, method) =>
    async (...args) => {
      const result = await tx[method](...args)
      cost.queries++
      cost.rows += method === 'total' ? result.count : result.length
      cost.chars += JSON.stringify(result).length
      return result
    }
  const methods = ['get', 'find', 'total', 'search']
  store.read = (body) =>
    read((tx) => body(Object.fromEntries(methods.map((name) => [name, counting(tx, name)]))))

  return async (call) => {
    cost = { queries: 0, rows: 0, chars: 0 }
    return { entry: await call(), ...cost }
  }
}

async function costsOfReading(size) {
  const { owner, editor, post, insert, page } = await topicTeam()
  for (const number of numbers(size)) {
    await post(`public ${number}`)
    await post('for the owner', { to: 'owner' }, editor)
    await post('not for the owner', { to: 'bot' }, editor)
    await insert(number % 2 ? 'notice' : 'prompt')
  }
  // A deep pile of what the reader must not pay for.
  for (const number of numbers(size)) await post(`aside ${number}`, { to: 'bot' }, editor)

  const measure = meter(owner.store)
  const costs = []
  for (let args = {}; ;) {
    const { entry, rows, queries } = await measure(() => page({ limit: 10, ...args }))
    costs.push({ rows, queries })
    if (!entry.has_more) return costs
    args = continuation(entry)
  }
}

test('law 8: a page reads the same rows at any depth, in a topic of any size', async () => {
  const [first] = await costsOfReading(20)
  const large = await costsOfReading(400)

  expect(first.rows).toBeGreaterThan(10)
  expect(large).toHaveLength(80)
  // The last pages find fewer rows than they ask for.
  expect(large.slice(0, -2)).toEqual(Array(78).fill(first))
  expect(large.at(-1).rows).toBeLessThanOrEqual(first.rows)
})

test('law 8: a fragment loads only a stretch of a huge message, wherever it lies', async () => {
  const { owner, postAll, page } = await topicTeam()
  await postAll(['a'.repeat(1_000_000), 'b'.repeat(1_000_000)])

  const measure = meter(owner.store)
  for (const content_offset of [0, 15_900, 500_000, 999_900]) {
    const { entry, chars } = await measure(() => page({ max_chars: 1_000, content_offset }))
    expect(entry.messages[0].content_offset).toBe(content_offset)
    expect(chars).toBeLessThan(50_000)
  }
})
