import type { Row } from '../measure.js'
import { chainRows } from './chains.js'
import { liveRow } from './live.js'
import { mentionRow } from './mentions.js'
import { stallRow } from './stalls.js'

export async function* cliffRows(): AsyncGenerator<Row> {
  yield* chainRows()
  yield await mentionRow()
  yield await stallRow()
  yield await liveRow()
}
