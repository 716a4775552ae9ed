import { describe, expect, it } from 'vitest'
import { lines, treeWorkspace } from '../support/creative-calls.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

describe('keys', () => {
  it('must be exact, and the refusal names the nearest and all that are taken', async () => {
    const w = await treeWorkspace()
    const refusal = await w.refuses('invalid', () => w.create({ description: 'A', parentId: 1 }))
    expect(refusal.exit_code).toBe(2)
    expect(refusal.error).toMatch(
      /"parentId".*Did you mean parent_id\?.*description, parent_id, progress/,
    )
  })

  it.each(['Description', 'constructor', '__proto__', ''])(
    'do not include %j, even with null, at any depth',
    async (key) => {
      const w = await treeWorkspace()
      const args = { description: 'A', [key]: null }
      for (const call of [
        () => w.create(args),
        () => w.batch({ action: 'create', ...args }),
        () =>
          w.call('meta_tool', {
            action: 'run',
            tool_name: 'creative_create_service',
            arguments: args,
          }),
      ])
        expect((await w.refuses('invalid', call)).error).toContain('Unknown key')
    },
  )
})

describe('values', () => {
  it('may be text for a number, a flag, a list or an object, and null for absent', async () => {
    const w = await treeWorkspace()
    const top = await w.add('P')
    expect(
      await w.create({
        description: '12',
        parent_id: `${top}`,
        progress: '0.5',
        note: 'false',
        after_id: null,
      }),
    ).toMatchObject({ description: '12', parent_id: top, progress: 0.5 })
    const operation = JSON.stringify({
      action: 'create',
      description: 'N',
      note: 'true',
      parent_id: null,
    })
    for (const operations of [`[${operation}]`, [operation]])
      expect((await w.call('creative_batch_service', { operations })).results).toMatchObject([
        { note: true },
      ])
  })

  it('give a list of ids in any usual form', async () => {
    const w = await treeWorkspace()
    const [a, b] = [await w.add('A'), await w.add('B')]
    const read = async (ids) =>
      (await w.call('creative_complete', { ids })).results.map(({ id }) => id)
    for (const ids of [`${a}, ${b}`, [a, `${b}`, a], `[${a},${b}]`])
      expect(await read(ids)).toEqual([a, b])
    for (const ids of [a, `${a}`]) expect(await read(ids)).toEqual([a])
  })

  it.each([
    ['12abc'],
    [''],
    [' '],
    [1.5],
    ['1.5'],
    ['1e0'],
    ['0x1'],
    [0],
    [-1],
    [true],
    [{}],
    [NaN],
    [2 ** 53],
    ['1 2'],
    ['1,'],
  ])('such as %j are no id', async (id) => {
    const w = await treeWorkspace()
    expect((await w.refuses('invalid', () => w.outline({ id }))).error).toMatch(/^id must/)
    expect(
      (await w.refuses('invalid', () => w.call('creative_complete', { ids: id }))).error,
    ).toMatch(/^ids must/)
  })

  it.each([
    { note: 'yes' },
    { note: 1 },
    { note: '' },
    { progress: '' },
    { progress: '50%' },
    { progress: '0,5' },
    { description: 12 },
    { description: ['a'] },
    { tags: 'a,,b' },
    { tags: 'a\nb' },
    { tags: '["a", "b"' },
  ])('are not guessed from %j', async (args) => {
    const w = await treeWorkspace()
    const refusal = await w.refuses('invalid', () => w.create({ description: 'A', ...args }))
    expect(refusal.details).toEqual({ argument: Object.keys(args)[0] })
  })

  it('lose NUL and lone surrogates to the replacement character, by every way in', async () => {
    const w = await treeWorkspace()
    const [dirty, clean] = ['a\0b\ud800c\udc00🌱', 'a\ufffdb\ufffdc\ufffd🌱']
    const id = await w.add(dirty, undefined, { tags: [dirty] })
    await w.call('creative_batch_service', {
      operations: JSON.stringify([{ action: 'create', description: dirty }]),
    })
    await w.importText(`# ${dirty}`)
    expect(await w.shape({ query: dirty })).toBe(`${clean} ${clean} ${clean}`)
    expect((await w.get(id)).tags).toEqual([clean])
  })

  it('of any size leave a refusal short', async () => {
    const w = await treeWorkspace()
    const huge = 'x'.repeat(100_000)
    for (const args of [{ id: huge }, { [huge]: 1 }, { format: huge }, { cursor: huge }])
      expect(JSON.stringify(await w.refuses('invalid', () => w.outline(args))).length).toBeLessThan(
        1000,
      )
  })
})

describe('limits', () => {
  it.each([
    ['a description', 1_000_000, 'too_large', (w, size) => w.add('x'.repeat(size))],
    ['a query', 500, 'too_large', (w, size) => w.outline({ query: 'x'.repeat(size) })],
    [
      'a list of tags',
      50,
      'too_large',
      (w, size) => w.add('A', undefined, { tags: lines(size, (at) => `t${at}`).split('\n') }),
    ],
    ['a tag', 200, 'invalid', (w, size) => w.add('A', undefined, { tags: 'x'.repeat(size) })],
    ['a name', 200, 'too_large', (w, size) => w.agent('x'.repeat(size))],
  ])('let %s reach %i and no more', async (_, limit, code, call) => {
    const w = await treeWorkspace()
    expect((await w.refuses(code, () => call(w, limit + 1))).error).toContain(
      limit.toLocaleString('en-US'),
    )
    await expect(call(w, limit)).resolves.toBeDefined()
  })

  it('let the tree reach 100 levels and no more, by a create or a move', async () => {
    const w = await treeWorkspace()
    let deepest
    for (let level = 1; level < 100; level++) deepest = await w.add('n', deepest)
    const pair = await w.add('A')
    const leaf = await w.add('B', pair)
    await w.refuses('too_large', () => w.update(pair, { parent_id: deepest }))
    expect((await w.update(leaf, { parent_id: deepest })).parent_id).toBe(deepest)
    await w.refuses('too_large', () => w.add('C', leaf))
  })

  it.each([
    [1, 160],
    [161, 161],
    [200_000, 200_000],
    [200_001, 200_000],
  ])('take max_chars %i as %i', async (max_chars, used) => {
    expect((await (await treeWorkspace()).json({ max_chars })).max_chars).toBe(used)
  })
})

it('two swapped letters still find the key that was meant', async () => {
  const workspace = await testWorkspace()
  const refusal = await refusalOf(workspace.call('creative_retrieval_service', { levle: 2 }))
  expect(refusal.details.nearest).toBe('level')
})
