import fc from 'fast-check'
import { expect, test } from 'vitest'
import { allActors } from '../../src/domain/access/index.js'
import { mentionsIn, namedBy } from '../../src/domain/dispatch/queue/addressing.js'
import { mentionable } from '../../src/domain/dispatch/queue/mentionable.js'
import { tempFolder, testWorkspace } from '../support/workspace.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'

const NAMES = [
  'bo',
  'bo 2',
  'bo-2',
  'bo@home',
  'Straße',
  '日本',
  '日本語',
  '🌱',
  'ﬃ'.repeat(200),
].concat([38, 39, 40, 41].flatMap((length) => ['a'.repeat(length), `${'a'.repeat(length)}🌱 b`]))
const GLUE = ['', ' ', '.', '-', '2', ' 2', 'x', '님', '\n', '🌱', ' b', ' and so on'.repeat(70)]

const mention = fc
  .tuple(
    fc.constantFrom(...NAMES),
    fc.boolean(),
    fc.array(fc.constantFrom(...GLUE), { maxLength: 2 }),
  )
  .map(([name, isLoud, glue]) => `@${isLoud ? name.toUpperCase() : name}${glue.join('')}`)

test('looking names up finds those that a search through everyone finds', async () => {
  const store = new SqliteStore({ path: `${tempFolder()}/pleach.db` })
  const workspace = await testWorkspace({ store })
  for (const name of NAMES) await workspace.call('actor_add', { name, kind: 'agent' })
  const everyone = await store.read(allActors)
  const named = (text) =>
    store.read(async (tx) => namedBy(mentionsIn(text), await mentionable(tx, mentionsIn(text))))

  for (const name of NAMES) expect(await named(`@${name}, look`)).toMatchObject([{ name }])
  expect(await named(`${'@bo '.repeat(200)}@日本`)).toMatchObject([
    { name: 'bo' },
    { name: '日本' },
  ])
  await fc.assert(
    fc.asyncProperty(fc.array(mention, { maxLength: 4 }), async (parts) => {
      const text = parts.join(' ')
      expect(await named(text)).toEqual(namedBy(mentionsIn(text), everyone))
    }),
    { seed: 1, numRuns: 300 },
  )
})
