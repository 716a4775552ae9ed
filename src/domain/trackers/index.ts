import { importTracker } from './import-tracker.js'
import { trackerItems } from './known.js'

export const trackerCommands = [importTracker] as const
export const trackerTables = [trackerItems]
