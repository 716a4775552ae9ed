import { completionSubcommand } from './completion.js'
import { serverSubcommands } from './forms/door-forms.js'
import { fileSubcommands } from './forms/file-forms.js'
import { scriptSubcommands } from './forms/script-forms.js'
import { skillSubcommands } from './forms/skill-forms.js'
import { storeSubcommands } from './forms/store-forms.js'
import { teamSubcommands } from './forms/team-forms.js'
import { toolSubcommands } from './forms/tool-forms.js'
import { topicSubcommands } from './forms/topic-forms.js'
import { treeSubcommands } from './forms/tree-forms.js'
import { turnSubcommands } from './forms/turn-forms.js'
import { taskSubcommands } from './forms/work-forms.js'
import type { Subcommand } from './session.js'

export const GROUPS: Readonly<Record<string, readonly Subcommand[]>> = {
  Plan: treeSubcommands,
  Work: taskSubcommands,
  Talk: topicSubcommands,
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
