import { PleachError, type Reader } from '../../ports/index.js'
import { chainOf, isTrashed } from '../access/index.js'
import { unique } from '../core/index.js'
import { type Creative, linksTo } from './creatives.js'

/** Refuses to show a Creative under a parent that it shows itself, by nesting or through links. */
export async function refuseCycle(tx: Reader, shown: Creative, parent: Creative): Promise<void> {
  const above = new Set<number>()
  for (let wave = [parent]; wave.length > 0;) {
    const ids = unique(wave.flatMap(chainOf)).filter((id) => !above.has(id))
    if (ids.includes(shown.id)) {
      throw new PleachError(
        'conflict',
        `Creative ${shown.id} cannot go under Creative ${parent.id}: it would contain itself, ` +
          'which is a cycle. Choose a parent outside it.',
      )
    }
    for (const id of ids) above.add(id)
    wave = (await linksTo(tx, ids)).filter((link) => !isTrashed(link))
  }
}
