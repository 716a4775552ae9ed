import { completionSubcommand } from '../completion.js'
import type { Subcommand } from '../terminal.js'
import { questionSubcommands } from './ask.js'
import { fileSubcommands } from './files.js'
import { scriptSubcommands } from './scripts.js'
import { serverSubcommands } from './server.js'
import { skillSubcommands } from './skills.js'
import { storeSubcommands } from './store.js'
import { taskSubcommands } from './tasks.js'
import { teamSubcommands } from './team.js'
import { toolSubcommands } from './tools.js'
import { topicSubcommands } from './topics.js'
import { treeSubcommands } from './tree.js'
import { turnSubcommands } from './turns.js'

export const GROUPS: Readonly<Record<string, readonly Subcommand[]>> = {
  Plan: treeSubcommands,
  Work: taskSubcommands,
  Talk: [...topicSubcommands, ...questionSubcommands],
  Team: teamSubcommands,
  Agents: toolSubcommands,
  Turns: turnSubcommands,
  Skills: skillSubcommands,
  Scripts: scriptSubcommands,
  Server: [...serverSubcommands, ...fileSubcommands],
  Store: storeSubcommands,
  Shell: [completionSubcommand],
}

export const SUBCOMMANDS: readonly Subcommand[] = Object.values(GROUPS).flat()
