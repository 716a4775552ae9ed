import { listBlockings } from './blockings.js'
import { listChildren } from './children.js'
import { showDetail } from './detail.js'
import { listLane } from './lanes.js'
import { recentTopics } from './recent-topics.js'

export const browsingCommands = [
  listChildren,
  showDetail,
  listLane,
  listBlockings,
  recentTopics,
] as const
