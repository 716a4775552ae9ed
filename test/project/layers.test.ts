import { expect, test } from 'vitest'
import { breachesOf } from '../../scripts/layers.js'

const check = (sources) => breachesOf(new Map(Object.entries(sources)))

test.each([
  ['ports/a.ts', "import * as z from 'zod'", 'imports zod'],
  ['ports/a.ts', "import type { A } from '../domain/text/a.js'", 'a layer above'],
  ['domain/tree/a.ts', "import { join } from 'node:path'", 'imports node:path'],
  ['domain/tree/a.ts', 'const now = Date.now()', 'uses Date.now'],
  ['domain/tree/a.ts', "export { b } from '../topics/b.js'", 'does not put before it'],
  ['domain/tree/a.ts', "await import('../../adapters/memory/b.js')", 'a layer above'],
  ['adapters/cli/a.ts', "import '../mcp/b.js'", 'another adapter'],
  ['adapters/cli/a.ts', "import { Container } from 'inversify'", 'imports inversify'],
])('%s may not hold: %s', (file, source, fault) => {
  expect(check({ [file]: source })).toEqual([expect.stringContaining(fault)])
})

test('a cycle is named by its files', () => {
  const sources = { 'ports/a.ts': "import './b.js'", 'ports/b.ts': "import './a.js'" }
  expect(check(sources)).toEqual(['cycle: ports/a.ts -> ports/b.ts -> ports/a.ts'])
})

test('imports that point down are allowed', () => {
  const sources = {
    'domain/topics/a.ts': "import '../tree/b.js'\nimport * as z from 'zod'",
    'adapters/sqlite/a.ts': "import '../sql/b.js'\nimport 'node:fs'",
    'composition/a.ts': "import 'inversify'\nimport '../adapters/cli/b.js'",
  }
  expect(check(sources)).toEqual([])
})
