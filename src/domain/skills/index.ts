export { describeSkillTool, expandSkill } from './catalog.js'
export {
  DEFAULT_DIR,
  PROJECT_DIR_AGENTS,
  PROJECT_DIR_CLAUDE,
  PROJECT_DIR_PLEACH,
  QUARANTINE_SUBDIR,
  SKILL_FILE_NAME,
  TOOL_NAME,
} from './constants.js'
export type { Drafter, DraftOption, DraftOptions } from './draft.js'
export { draftTool, draftToolOver } from './draft-tool.js'
export { isForModels } from './for-models.js'
export type { ReadYaml } from './front-matter.js'
export { revealInvisible } from './injection.js'
export { skillsModule } from './module.js'
export { requireSkillName, validSkillName } from './names.js'
export { draftLabel } from './other-drafts.js'
export { parseSkill } from './parse-skill.js'
export {
  nameTaken,
  promoteCandidate,
  QuarantineDrafter,
  refuseStrays,
  requireCandidate,
} from './quarantine.js'
export { skillToolOver } from './skill-tool.js'
export { mergeDiscoveries, MultiSource } from './sources.js'
export type { VersionPayload } from './version-payload.js'
