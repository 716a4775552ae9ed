export type {
  ListedTie,
  SyncAnswer,
  SyncChange,
  SyncDifference,
  TieList,
  Untied,
} from './answer.js'
export { changeLine, differenceLine } from './entries.js'
export { syncModule } from './module.js'
export { tiedPath } from './path.js'
