// The program is CommonJS, because Node 20 starts that sooner and can keep its compiled code.
import { chmodSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { build } from 'esbuild'
import { lightenMcp } from './lighten-mcp.mjs'

const FOLDER = 'dist/program'

/** Large, and of no use to most commands. Each is a file that is read when it is needed. */
const APART = [
  '@agentclientprotocol/sdk/unstable',
  'croner',
  'markdown-it',
  'pg',
  'sucrase',
  'yaml',
]

const common = {
  bundle: true,
  minify: true,
  metafile: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
}

const keepApart = {
  name: 'keep-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`^(${APART.join('|')})$`) }, ({ path }) => ({
      path: `./${path}.js`,
      external: true,
    })),
}

/** What two parts get in place of modules of Node that would slow every start. */
const STAND_INS = {
  // It is for subcommands that are programs of their own, and pleach has none.
  'node:child_process': { importer: /node_modules[\\/]commander[\\/]/, value: '{}' },
  'node:process': { importer: /node_modules[\\/]commander[\\/]/, value: 'process' },
  // The launcher's `require` finds the same packages.
  'node:module': { importer: /sqlite[\\/]driver\.ts$/, value: '{ createRequire: () => require }' },
}

const lightenStart = {
  name: 'lighten-start',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      STAND_INS[path]?.importer.test(importer) ? { path, namespace: 'stand-in' } : undefined,
    )
    onLoad({ filter: /^/, namespace: 'stand-in' }, ({ path }) => ({
      contents: `module.exports = ${STAND_INS[path].value}`,
    }))
  },
}

/** Resolves to the metafiles of all that it bundled. */
export async function buildProgram() {
  const libraries = await Promise.all(APART.map(buildLibrary))
  const program = await buildScript()
  const [{ path, text }] = program.outputFiles
  await build({
    ...common,
    entryPoints: ['src/program/launcher.ts'],
    outfile: `${FOLDER}/pleach.js`,
    define: { BUNDLE_NAME: JSON.stringify(basename(path)) },
  })

  writeFileSync(path, asAscii(text))
  writeFileSync(`${FOLDER}/package.json`, '{ "type": "commonjs" }\n')
  writeFileSync(`${FOLDER}/.npmignore`, '.cache\n')
  chmodSync(`${FOLDER}/pleach.js`, 0o755)
  return [program, ...libraries].map(({ metafile }) => metafile)
}

function buildLibrary(name) {
  return build({
    ...common,
    stdin: { contents: `module.exports = require('${name}')`, resolveDir: '.' },
    outfile: `${FOLDER}/${name}.js`,
  })
}

/** One function, which the launcher calls. */
function buildScript() {
  return build({
    ...common,
    entryPoints: ['src/program/main.ts'],
    entryNames: 'program-[hash]',
    outdir: FOLDER,
    write: false,
    plugins: [keepApart, lightenStart, lightenMcp],
    // The package's main file loads its parts in a way that a bundler cannot follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    // A script has neither `import()` nor `import.meta`.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__url' },
    banner: {
      js: `(function (require, __filename) { 'use strict';
        const __url = require('node:url').pathToFileURL(__filename).href;`,
    },
    footer: { js: '})' },
  })
}

/** esbuild escapes all but regular expressions, and one wide character doubles the source in memory. */
function asAscii(code) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return code.replace(/[\u0080-\uffff]/g, escape)
}
