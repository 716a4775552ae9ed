// Usage: npm run bench [-- GROUP…]
import { cpus } from 'node:os'
import { backupRows } from './backup.js'
import { consoleRows } from './console.js'
import { dispatchRows } from './dispatch.js'
import { doorRows } from './door.js'
import { importRows } from './import.js'
import type { Row } from './measure.js'
import { pagingRows } from './paging.js'
import { scriptRows } from './scripts.js'
import { skillRows } from './skills.js'
import { treeRows } from './tree.js'

const GROUPS: Record<string, () => AsyncGenerator<Row>> = {
  tree: treeRows,
  paging: pagingRows,
  dispatch: dispatchRows,
  import: importRows,
  backup: backupRows,
  skills: skillRows,
  scripts: scriptRows,
  door: doorRows,
  console: consoleRows,
}

const asked = process.argv.slice(2)
const unknown = asked.find((name) => !(name in GROUPS))
if (unknown !== undefined) {
  console.error(`There is no benchmark ${unknown}. Choose from: ${Object.keys(GROUPS).join(', ')}.`)
  process.exit(2)
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n`)
console.log('| Row | Work | Median (95th percentile), ms | Ratio | Target | Holds |')
console.log('| --- | --- | --- | --- | --- | --- |')
for (const [name, rows] of Object.entries(GROUPS)) {
  if (asked.length > 0 && !asked.includes(name)) continue
  for await (const { group, work, figures, ratio, atMost } of rows()) {
    const holds = ratio <= atMost ? 'yes' : 'NO'
    console.log(
      `| ${group} | ${work} | ${figures} | ${ratio.toFixed(2)} | ≤ ${atMost} | ${holds} |`,
    )
  }
}
