// Usage: npm run bench [-- GROUP… | all]
import { existsSync } from 'node:fs'
import { cpus } from 'node:os'
import { anyoneRows } from './anyone.js'
import { backupRows } from './backup.js'
import { cliffRows } from './cliffs/index.js'
import { consoleRows } from './console.js'
import { dispatchRows, idleRows } from './dispatch.js'
import { eventRows } from './events.js'
import { serverRows } from './server.js'
import { importRows, proseRows } from './import.js'
import type { Row } from './measure.js'
import { pagingRows } from './paging.js'
import { peerRows } from './peers.js'
import { planRows } from './plan.js'
import { PROGRAM } from './program.js'
import { faultLine, HEADER, lineOf } from './report.js'
import { scriptRows } from './scripts.js'
import { searchRows } from './search.js'
import { skillRows } from './skills.js'
import { startRows } from './start.js'
import { syncRows } from './sync.js'
import { treeRows } from './tree.js'
import { tripRows } from './trips.js'
import { writerRows } from './writers.js'

type Groups = Record<string, () => AsyncGenerator<Row>>

const BY_DEFAULT: Groups = {
  start: startRows,
  peers: peerRows,
  tree: treeRows,
  anyone: anyoneRows,
  search: searchRows,
  paging: pagingRows,
  import: importRows,
  cliffs: cliffRows,
  dispatch: dispatchRows,
  events: eventRows,
  plan: planRows,
  sync: syncRows,
  scripts: scriptRows,
  trips: tripRows,
  writers: writerRows,
  console: consoleRows,
}

const GROUPS: Groups = {
  ...BY_DEFAULT,
  prose: proseRows,
  idle: idleRows,
  backup: backupRows,
  skills: skillRows,
  server: serverRows,
}

function refuse(message: string): never {
  console.error(message)
  process.exit(2)
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BY_DEFAULT)
const names = [...Object.keys(GROUPS), 'all']
const unknown = asked.find((name) => !names.includes(name))
if (unknown !== undefined)
  refuse(`There is no benchmark ${unknown}. Choose from: ${names.join(', ')}.`)
if (!existsSync(PROGRAM)) refuse('The benchmarks run the built program. Run npm run build first.')

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n\n${HEADER}`)
const durations: string[] = []
for (const [name, rows] of Object.entries(GROUPS)) {
  if (!asked.includes(name) && !asked.includes('all')) continue
  const start = performance.now()
  try {
    for await (const row of rows()) console.log(lineOf(row))
  } catch (error) {
    console.log(faultLine(name, error))
    process.exitCode = 1
  }
  durations.push(`${name} ${Math.round((performance.now() - start) / 1000)} s`)
}
console.log(`\nTook: ${durations.join(', ')}`)
