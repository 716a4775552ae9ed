import { spawn } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { openWorkspace } from '../../src/composition/index.js'
import { storeAt } from '../../src/composition/store-at.js'
import { SCHEMA } from '../../src/domain/workspace/catalog.js'

const PHASES = ['opening', 'writing', 'closing']
const AIMS = ['opening', 'writing', 'closing', 'writing']
const ROWS_PER_BATCH = 3

const near = (path) => fileURLToPath(new URL(path, import.meta.url))

/** One file starts several times as fast as the sources would. */
export async function bundleWriter(folder, entry = 'crash-writer.ts') {
  const outfile = join(folder, 'writer.mjs')
  symlinkSync(near('../../node_modules'), join(folder, 'node_modules'), 'junction')
  await build({
    entryPoints: [near(entry)],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    format: 'esm',
    external: ['better-sqlite3'],
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
  })
  return outfile
}

/** Makes the Creative that all writers write under and post to. */
export async function createRoot(url) {
  const workspace = await openWorkspace({ store: url })
  const { id } = await workspace.call('creative_create_service', { description: 'Root' })
  await workspace.close()
  return id
}

/** Resolves to all that the writer printed, once it has finished or been killed. */
export function runWriter(writer, args, onLine = () => {}) {
  const child = spawn(process.execPath, [writer, ...args.map(String)])
  const lines = []
  let errors = ''
  child.stderr.on('data', (text) => (errors += text))
  createInterface({ input: child.stdout }).on('line', (line) => {
    lines.push(line)
    onLine(line, child)
  })
  return new Promise((resolve, reject) => {
    child.on('error', reject)
    child.on('close', (code) =>
      code === 0 || child.killed ? resolve(lines) : reject(new Error(`A writer failed: ${errors}`)),
    )
  })
}

/** Kills writers, two alive at a time, and then compares the store with what they acknowledged. */
export async function crashWriters({ writer, url, kills }) {
  const root = await createRoot(url)
  const lasted = { opening: 50, writing: 20, closing: 5 }
  const killedWhile = { opening: 0, writing: 0, closing: 0 }
  const printed = []
  let started = 0

  async function lane() {
    while (started < kills) {
      const number = started++
      const killer = killIn(AIMS[number % AIMS.length], lasted)
      const lines = await runWriter(writer, [url, root, `w${number}`], killer)
      killedWhile[lines.findLast((line) => PHASES.includes(line))] += 1
      printed.push(...lines)
    }
  }
  await Promise.all([lane(), lane()])
  return { killedWhile, ...(await audit(url, printed)) }
}

/** Kills at a random moment of a phase, going by how long that phase last took. */
function killIn(aim, lasted) {
  let turnsToWait = Math.floor(Math.random() * (aim === 'writing' ? 4 : 1.5))
  let last
  return (line, child) => {
    if (!PHASES.includes(line)) return
    if (last) lasted[last.phase] = performance.now() - last.since
    last = { phase: line, since: performance.now() }
    if (line === aim && turnsToWait-- === 0)
      setTimeout(() => child.kill('SIGKILL'), Math.random() * lasted[aim])
  }
}

export async function audit(url, printed) {
  const store = await storeAt(url)
  const workspace = await openWorkspace({ store })
  try {
    const batches = await rowsByKey(store, 'creatives', 'title')
    const messages = await rowsByKey(store, 'messages', 'head')
    const acknowledged = printed.filter((line) => !PHASES.includes(line))
    const isKept = ([kind, key]) => (kind === 'batch' ? batches : messages).has(key)
    const keysWithout = (counts, rows) =>
      [...counts.keys()].filter((key) => counts.get(key) !== rows)
    return {
      acknowledged: acknowledged.length,
      lost: acknowledged.filter((line) => !isKept(line.split(' '))),
      partial: [...keysWithout(batches, ROWS_PER_BATCH), ...keysWithout(messages, 1)],
      problems: (await workspace.call('doctor', {})).problems,
    }
  } finally {
    await workspace.close()
  }
}

async function rowsByKey(store, name, column) {
  const table = SCHEMA.tables.find((one) => one.name === name)
  const counts = new Map()
  for (const row of await store.read((tx) => tx.find(table, { index: 'id' }))) {
    const key = /^w\d+\.\d+\.\d+/.exec(row[column])?.[0]
    if (key) counts.set(key, (counts.get(key) ?? 0) + 1)
  }
  return counts
}
