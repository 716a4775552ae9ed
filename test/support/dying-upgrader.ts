// A process that upgrades a store and kills itself just before its Nth write: STORE N.
// A write is a SQL statement that is no SELECT, or a call that changes a file. It prints their count.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import Sqlite from 'better-sqlite3'
import pg from 'pg'
import { storeAt } from '../../src/composition/store-at.js'
import { newRowsIn } from './garden-formats.js'

const [url, nth] = process.argv.slice(2)
let writes = 0

function dieBefore(owner, method, isWrite = (..._: unknown[]) => true) {
  const original = owner[method]
  owner[method] = function (...args) {
    if (isWrite(...args) && ++writes === Number(nth)) process.kill(process.pid, 'SIGKILL')
    return original.apply(this, args)
  }
}

for (const name of ['write', 'ftruncate', 'fsync', 'rename', 'unlink']) dieBefore(fs, `${name}Sync`)
dieBefore(fs, 'openSync', (_, flags) => flags !== 'r')
syncBuiltinESMExports()
dieBefore(Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1')), 'run')
dieBefore(pg.Client.prototype, 'query', ({ text }) => !/^SELECT (?!1; COMMIT)/.test(text))

await newRowsIn(await storeAt(url))
console.log(writes)
