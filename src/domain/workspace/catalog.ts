import type { Schema } from '../../ports/index.js'
import { shares } from '../access/shares.js'
import { actors } from '../actors/actors.js'
import { approvalCommands, approvalTables } from '../approvals/index.js'
import { browsingCommands } from '../browsing/index.js'
import { metaTool } from '../commands/meta-tool.js'
import { onceKeys } from '../commands/once.js'
import { creativeCommands } from '../creatives/index.js'
import { fileCommands, fileTables } from '../files/index.js'
import { importCommands } from '../import/index.js'
import { historyCommand } from '../retrieval/history.js'
import { retrieveCommand } from '../retrieval/retrieve.js'
import { scriptCommands, scriptTables } from '../runs/index.js'
import { searchCommand } from '../search/search.js'
import { skillCommands, skillTables } from '../skills/index.js'
import { teamCommands } from '../team/index.js'
import { tokenCommands, tokenTables } from '../tokens/index.js'
import { topicCommands, topicTables } from '../topics/index.js'
import { trackerCommands, trackerTables } from '../trackers/index.js'
import { treeTables } from '../tree/index.js'
import { turnCommands, turnTables } from '../turns/index.js'
import { upkeepCommands } from '../upkeep/index.js'
import { workCommands } from '../work/index.js'
import { changeWait } from './change-wait.js'

export const SCHEMA: Schema = {
  version: 1,
  tables: [
    onceKeys,
    actors,
    shares,
    ...treeTables,
    ...topicTables,
    ...turnTables,
    ...trackerTables,
    ...approvalTables,
    ...skillTables,
    ...tokenTables,
    ...fileTables,
    ...scriptTables,
  ].map((table) => table.schema),
}

export const COMMANDS = [
  ...workCommands,
  searchCommand,
  retrieveCommand,
  historyCommand,
  ...creativeCommands,
  ...browsingCommands,
  ...importCommands,
  ...trackerCommands,
  ...topicCommands,
  ...turnCommands,
  ...approvalCommands,
  ...teamCommands,
  ...skillCommands,
  ...tokenCommands,
  ...fileCommands,
  ...scriptCommands,
  ...upkeepCommands,
  changeWait(SCHEMA.tables.map(({ name }) => name)),
  metaTool,
] as const

export type BuiltInCommand = (typeof COMMANDS)[number]
