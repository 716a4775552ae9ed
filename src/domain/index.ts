export { type Cursor, decodeCursor, encodeCursor } from './topics/paging/cursor.js'
export { renderPage } from './topics/paging/markdown.js'
export type {
  MessageRow,
  Page,
  PageMessage,
  PageRequest,
  PageTopic,
  TopicError,
  TopicWindow,
} from './topics/paging/page.js'
export { type PagePlan, planPage } from './topics/paging/plan-page.js'
export { clipPoint } from './core/text/clip.js'
export { foldText } from './core/text/fold.js'
export {
  DEFAULT_DIR,
  DEFAULT_SIMILARITY_THRESHOLD,
  DRAFT_TOOL_NAME,
  MAX_ALLOWED_TOOLS,
  MAX_ALLOWED_TOOL_NAME_BYTES,
  MAX_COMPATIBILITY_BYTES,
  MAX_DESCRIPTION_BYTES,
  MAX_DESCRIPTION_CHARS,
  MAX_LICENSE_BYTES,
  MAX_METADATA_ENTRIES,
  MAX_METADATA_VALUE_BYTES,
  PROJECT_DIR_AGENTS,
  PROJECT_DIR_CLAUDE,
  PROJECT_DIR_PLEACH,
  QUARANTINE_SUBDIR,
  SKILL_FILE_NAME,
  TOOL_NAME,
} from './skills/constants.js'
export {
  type Drafter,
  type DraftOption,
  type DraftOptions,
  type DraftRequest,
  type DraftResult,
  withClock,
  withNeutralValidation,
  withSimilarityThreshold,
} from './skills/draft.js'
export type { ReadYaml } from './skills/front-matter.js'
export { scanForInjection } from './skills/injection.js'
export {
  importLegacyDraft,
  type LegacyImport,
  LifecycleDrafter,
  newLifecycleDrafter,
  type SkillRepository,
} from './skills/lifecycle-drafter.js'
export type { SkillState, SkillVersion } from './skills/lifecycle.js'
export { validSkillName } from './skills/names.js'
export { jaccard2Gram } from './skills/novelty.js'
export { type ParseOptions, parseSkill } from './skills/parse-skill.js'
export { MultiSource } from './skills/sources.js'
