// Builds the library with tsc, and the program as a bundle, which starts several times as fast.
import { spawnSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { build } from 'esbuild'
import { buildProgram } from './build-program.mjs'
import { describeCommands } from './describe-commands.mjs'
import { thirdPartyLicenses } from './third-party-licenses.mjs'

const require = createRequire(import.meta.url)
const tsc = join(dirname(require.resolve('typescript/package.json')), 'bin', 'tsc')

rmSync('dist', { recursive: true, force: true })
const { status } = spawnSync(process.execPath, [tsc], { stdio: 'inherit' })
if (status !== 0) process.exit(status ?? 1)
await describeCommands()

// The program ships as a bundle alone.
rmSync('dist/program', { recursive: true })
const program = await buildProgram()

const page = await build({
  entryPoints: {
    app: 'src/adapters/frontends/console/main.tsx',
    patch: 'src/adapters/frontends/console/patch/patch.tsx',
    index: 'src/adapters/frontends/console/index.html',
    icon: 'src/adapters/frontends/console/icon.svg',
  },
  outdir: 'dist/console',
  bundle: true,
  metafile: true,
  minify: true,
  format: 'esm',
  target: ['chrome123', 'firefox121', 'safari17.5'],
  loader: { '.html': 'copy', '.svg': 'copy' },
  alias: { react: 'preact/compat' },
  plugins: [
    {
      // esbuild keeps all that an import() reaches, even one in code that the page never uses.
      // The one that the page does make is of the diff's bundle, which lies beside it.
      name: 'no-late-imports',
      setup: (own) =>
        own.onResolve({ filter: /^\./ }, ({ kind, path }) =>
          kind === 'dynamic-import' ? { path: `./${basename(path)}`, external: true } : undefined,
        ),
    },
  ],
})

writeFileSync('dist/THIRD-PARTY-LICENSES.txt', thirdPartyLicenses([...program, page.metafile]))
