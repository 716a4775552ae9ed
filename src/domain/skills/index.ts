import { draftTool } from './draft-tool.js'
import { evaluateVersion, importDraft, transitions } from './lifecycle-commands.js'
import { skillVersions } from './lifecycle.js'
import { listSkills, skillPrompt, watchSkills } from './list-commands.js'
import { discardDraft, listDrafts, promoteDraft, reviewDraft } from './review-commands.js'
import { showSkill, skillTool } from './skill-tool.js'
import { listVersions, showVersion } from './version-commands.js'

export const skillTables = [skillVersions]

export const skillCommands = [
  skillTool,
  draftTool,
  listSkills,
  showSkill,
  skillPrompt,
  watchSkills,
  listDrafts,
  reviewDraft,
  promoteDraft,
  discardDraft,
  listVersions,
  showVersion,
  importDraft,
  evaluateVersion,
  ...transitions,
] as const
