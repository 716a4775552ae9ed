import { defineModule } from '../core/index.js'
import { actors } from './actors.js'
import { shares } from './shares.js'

/** The actors, and who may do what. */
export const accessModule = defineModule({
  name: 'access',
  tables: [actors, shares],
  commands: [],
  async purge({ tx }, { creativeIds }) {
    await shares.delete(tx, await shares.find(tx, { index: 'creative', equal: [[...creativeIds]] }))
  },
})
