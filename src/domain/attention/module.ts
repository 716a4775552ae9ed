import { defineModule, type Module } from '../core/index.js'
import { dismissCommand } from './dismiss.js'
import { listCommand } from './list.js'
import { recogniseItems } from './purge.js'

/** What waits for someone, gathered from the `attention` hook of each of the other modules. */
export function attentionModule(others: readonly Module[]) {
  const kinds = others.flatMap((module) => module.attention ?? [])
  return defineModule({
    name: 'attention',
    tables: [],
    commands: [listCommand(kinds), dismissCommand(kinds)],
    condemn: recogniseItems,
  })
}
