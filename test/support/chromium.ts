import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

export const OFF_THE_NETWORK = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

/** Unset where there is none. */
export const CHROMIUM =
  process.env.PLEACH_TEST_CHROMIUM ||
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, name)))
    .find((path) => existsSync(path))
