import { mkdtempSync, readdirSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { run } from './npm.js'

const SKIPPED = `ONLY ONE NODE WAS TESTED. Set PLEACH_TEST_NODE=/path/to/bin/node to test the newest too.`

/** Packs the tarball once for all files. */
export default async function setup({ provide }) {
  if (!process.env.PLEACH_TEST_NODE) {
    if (process.env.PLEACH_TEST_NO_SKIPS) throw new Error(SKIPPED)
    console.error(SKIPPED)
  }

  const root = mkdtempSync(join(tmpdir(), 'pleach-install-'))
  await run('npm', ['pack', '--pack-destination', root])
  provide('tarball', join(root, readdirSync(root)[0]))
  provide('root', root)
  return () => rm(root, { recursive: true, force: true })
}
