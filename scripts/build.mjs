// Builds the library with tsc, and the program as a bundle, which starts several times as fast.
import { spawnSync } from 'node:child_process'
import { chmodSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { build } from 'esbuild'
import { thirdPartyLicenses } from './third-party-licenses.mjs'

const require = createRequire(import.meta.url)
const tsc = join(dirname(require.resolve('typescript/package.json')), 'bin', 'tsc')

rmSync('dist', { recursive: true, force: true })
const { status } = spawnSync(process.execPath, [tsc], { stdio: 'inherit' })
if (status !== 0) process.exit(status ?? 1)

const program = await build({
  entryPoints: { pleach: 'src/composition/program.ts' },
  outdir: 'dist/program',
  bundle: true,
  metafile: true,
  splitting: true,
  minify: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  external: ['better-sqlite3'],
  // The package's main file loads its parts in a way that a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  banner: {
    // Bundled CommonJS still calls `require` for Node's own modules.
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
})
chmodSync('dist/program/pleach.js', 0o755)

const page = await build({
  entryPoints: {
    app: 'src/adapters/console/main.tsx',
    index: 'src/adapters/console/index.html',
    icon: 'src/adapters/console/icon.svg',
  },
  outdir: 'dist/console',
  bundle: true,
  metafile: true,
  minify: true,
  format: 'esm',
  target: ['chrome123', 'firefox121', 'safari17.5'],
  loader: { '.html': 'copy', '.svg': 'copy' },
})

writeFileSync(
  'dist/THIRD-PARTY-LICENSES.txt',
  thirdPartyLicenses([program.metafile, page.metafile]),
)
