import { readdirSync, readFileSync } from 'node:fs'
import { breachesOf } from './layers.js'

const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) =>
  /\.tsx?$/.test(file),
)
const sources = new Map(
  files.map((file) => [file.replaceAll('\\', '/'), readFileSync(`src/${file}`, 'utf8')]),
)
const breaches = breachesOf(sources)

console.log(breaches.join('\n') || `The layer rules hold in ${files.length} files.`)
process.exitCode = breaches.length > 0 ? 1 : 0
