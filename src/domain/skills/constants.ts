export const TOOL_NAME = 'Skill'
export const DRAFT_TOOL_NAME = 'SkillDraft'
export const SKILL_FILE_NAME = 'SKILL.md'

export const PROJECT_DIR_PLEACH = '.pleach/skills'
export const PROJECT_DIR_AGENTS = '.agents/skills'
export const PROJECT_DIR_CLAUDE = '.claude/skills'
/** Where a promoted skill goes. */
export const DEFAULT_DIR = PROJECT_DIR_PLEACH
/** Beside `DEFAULT_DIR`. */
export const QUARANTINE_SUBDIR = 'skills-quarantine'

/** In code points, as the open format counts. */
export const MAX_DESCRIPTION_CHARS = 1024
/** What that many code points can take in UTF-8. */
export const MAX_DESCRIPTION_BYTES = MAX_DESCRIPTION_CHARS * 4
export const MAX_LICENSE_BYTES = 1024
export const MAX_COMPATIBILITY_BYTES = 1024
export const MAX_METADATA_ENTRIES = 32
export const MAX_METADATA_VALUE_BYTES = 4096
export const MAX_ALLOWED_TOOLS = 64
export const MAX_ALLOWED_TOOL_NAME_BYTES = 64

export const DEFAULT_SIMILARITY_THRESHOLD = 0.5
