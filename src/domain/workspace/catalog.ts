import type { Schema } from '../../ports/index.js'
import { shares } from '../access/shares.js'
import { actors } from '../actors/actors.js'
import { approvalCommands, approvalTables } from '../approvals/index.js'
import { metaTool } from '../commands/meta-tool.js'
import { creativeCommands } from '../creatives/index.js'
import { importCommands } from '../import/index.js'
import { retrieveCommand } from '../retrieval/retrieve.js'
import { teamCommands } from '../team/index.js'
import { topicCommands, topicTables } from '../topics/index.js'
import { treeTables } from '../tree/index.js'

export const COMMANDS = [
  retrieveCommand,
  ...creativeCommands,
  ...importCommands,
  ...topicCommands,
  ...approvalCommands,
  ...teamCommands,
  metaTool,
] as const

export type BuiltInCommand = (typeof COMMANDS)[number]

export const SCHEMA: Schema = {
  version: 1,
  tables: [actors, shares, ...treeTables, ...topicTables, ...approvalTables].map(
    (table) => table.schema,
  ),
}
