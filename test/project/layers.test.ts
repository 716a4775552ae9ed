import { expect, test } from 'vitest'
import { breachesOf } from '../../scripts/layers.js'

const check = (sources) => breachesOf(new Map(Object.entries(sources)))

test.each([
  ['ports/a.ts', "import * as z from 'zod'", 'imports zod'],
  ['ports/a.ts', "import type { A } from '../domain/text/a.js'", 'a layer above'],
  ['domain/tree/a.ts', "import { join } from 'node:path'", 'imports node:path'],
  ['domain/tree/a.ts', 'const now = Date.now()', 'uses Date.now'],
  ['domain/tree/a.ts', "export { b } from '../topics/index.js'", 'does not put before it'],
  ['domain/tree/a.ts', "await import('../../adapters/memory/b.js')", 'a layer above'],
  ['adapters/frontends/cli/a.ts', "import '../mcp/b.js'", 'another adapter'],
  ['adapters/frontends/cli/a.ts', "import { Container } from 'inversify'", 'imports inversify'],
  ['domain/topics/a.ts', "import '../tree/b.js'", "past its module's index"],
  ['program/a.ts', "import '../domain/tree/b.js'", "past its module's index"],
  ['domain/upkeep/a.ts', "import '../topics/index.js'", 'names the feature topics'],
  ['domain/workspace/a.ts', "import '../scripts/index.js'", 'names the feature scripts'],
  ['domain/topics/a.ts', 'await tx.delete(schema, ids)', 'past its tables'],
])('%s may not hold: %s', (file, source, fault) => {
  expect(check({ [file]: source })).toEqual([expect.stringContaining(fault)])
})

test.each([
  ['await nodes.update(tx, rows)', 1],
  ['for (const table of [nodes]) await table.delete(tx, rows)', 1],
  ['await findings.columns(nodes, pairs)', 1],
  ['await nodes.find(tx, { index: nodes.schema.name })', 0],
])("%s, on another module's table, has %i breaches", (code, count) => {
  const breaches = check({
    'domain/tree/b.ts': "export const nodes = defineTable('nodes', {})",
    'domain/topics/a.ts': `import { nodes } from '../tree/index.js'\n${code}`,
  })
  expect(breaches).toEqual(Array(count).fill('domain/topics/a.ts may only read the table nodes'))
})

test('a cycle is named by its files', () => {
  const sources = { 'ports/a.ts': "import './b.js'", 'ports/b.ts': "import './a.js'" }
  expect(check(sources)).toEqual(['cycle: ports/a.ts -> ports/b.ts -> ports/a.ts'])
})

test('imports that point down are allowed', () => {
  const sources = {
    'domain/topics/a.ts': "import '../tree/index.js'\nimport * as z from 'zod'",
    'adapters/stores/sqlite/a.ts': "import '../sql/b.js'\nimport '../kit/b.js'\nimport 'node:fs'",
    'composition/a.ts': "import 'inversify'\nimport '../adapters/cli/b.js'",
  }
  expect(check(sources)).toEqual([])
})
