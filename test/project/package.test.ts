import { readFileSync } from 'node:fs'
import { build } from 'esbuild'
import { expect, test } from 'vitest'
import { entryPoints } from '../../scripts/entry-points.js'

const manifest = JSON.parse(readFileSync('package.json', 'utf8'))

/** The packages of types that our declarations name, and those that are loaded by `require`. */
const NOT_IMPORTED = [
  '@types/better-sqlite3',
  '@types/pg',
  'better-sqlite3',
  '@jitl/quickjs-wasmfile-release-sync',
  'quickjs-emscripten-core',
]

test('the dependencies are just what the entry points need, as the program is bundled', async () => {
  const { metafile } = await build({
    entryPoints: entryPoints().map(({ source }) => source),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    outdir: 'unwritten',
    write: false,
    metafile: true,
  })
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .filter(({ path }) => !path.startsWith('node:'))
    .map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0])

  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
  expect(new Set(declared)).toEqual(new Set([...imported, ...NOT_IMPORTED]))
})

test('the lock file names no registry, so it installs from any', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'))
  expect(Object.keys(packages).filter((name) => packages[name].resolved)).toEqual([])
})

test('the licences of what the program and the console bundle are shipped', () => {
  const notices = readFileSync('dist/THIRD-PARTY-LICENSES.txt', 'utf8').split(/^-{80}\n/m)
  for (const name of ['zod', '@modelcontextprotocol/server', 'preact'])
    expect(notices.find((notice) => notice.startsWith(`${name} `))).toContain('Copyright')
  // The program has one MCP SDK, and no validator of JSON Schema.
  for (const name of ['better-sqlite3', '@modelcontextprotocol/sdk', 'ajv'])
    expect(notices.filter((notice) => notice.startsWith(`${name} `))).toEqual([])
})
