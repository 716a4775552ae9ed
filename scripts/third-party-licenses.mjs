import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i
const RULE = '-'.repeat(80)

/** The licence of each package that has code in the bundles which esbuild's metafiles describe. */
export function thirdPartyLicenses(metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => PACKAGE_FOLDER.exec(path)?.[0] ?? [])
  const notices = new Set(Array.from(new Set(folders), noticeOf))

  const heading = 'dist/program and dist/console contain code of these packages.'
  return `${[heading, ...[...notices].toSorted()].join(`\n\n${RULE}\n`)}\n`
}

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim()
  const { name, version, license } = JSON.parse(read('package.json'))
  const files = readdirSync(folder)
  const texts = files.filter((file) => LICENCE_FILE.test(file)).map(read)

  // A few packages have it only at the end of their README.
  const readme = files.find((file) => /^readme/i.test(file))
  const text = texts.join('\n\n') || (readme && /^#+ licen[cs]e\s+([^]+)/im.exec(read(readme))?.[1])
  if (!text) throw new Error(`${name} would be bundled, but ${folder} has no licence text.`)
  return `${name} ${version} (${license})\n\n${text}`
}
