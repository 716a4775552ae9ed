// Adds to the snapshot of the public surface. It never drops a promise.
import { writeFileSync } from 'node:fs'
import { additions, breaches, promisedSurface, SNAPSHOT } from './surface-changes.js'
import { currentSurface } from './surface.js'

const promised = promisedSurface()
const current = await currentSurface()
const broken = breaches(promised, current)

if (broken.length > 0) {
  console.error([...broken, `${SNAPSHOT} was not changed.`].join('\n'))
  process.exitCode = 1
} else {
  writeFileSync(SNAPSHOT, `${current.join('\n')}\n`)
  console.log(`Wrote ${SNAPSHOT}. Changed lines: ${additions(promised, current).length}.`)
}
