export { type Cursor, decodeCursor, encodeCursor } from './paging/cursor.js'
export { renderPage } from './paging/markdown.js'
export type {
  MessageRow,
  Page,
  PageMessage,
  PageRequest,
  PageTopic,
  TopicError,
  TopicWindow,
} from './paging/page.js'
export { type PagePlan, planPage } from './paging/plan-page.js'
export { clipPoint } from './text/clip.js'
export { foldText } from './text/fold.js'
export * from './skills/constants.js'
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
export { scanForInjection } from './skills/injection.js'
export {
  importLegacyDraft,
  type LegacyImport,
  LifecycleDrafter,
  type SkillRepository,
} from './skills/lifecycle-drafter.js'
export type { SkillState, SkillVersion } from './skills/lifecycle.js'
export { validSkillName } from './skills/names.js'
export { jaccard2Gram } from './skills/novelty.js'
export { type ParseOptions, parseSkill } from './skills/parse-skill.js'
export { MultiSource } from './skills/sources.js'
