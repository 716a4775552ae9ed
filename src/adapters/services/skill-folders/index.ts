export { DirQuarantine } from './dir-quarantine.js'
export { DirSource, type FolderOptions } from './dir-source.js'
export type { SkillFileSystem } from './file-system.js'
export { type ResolveOptions, resolveSources, skillFolders } from './resolve-sources.js'
export {
  DirDrafter,
  discover,
  type DraftTool,
  FsSource,
  newDirDrafter,
  newDraftTool,
  newFsSource,
  newSkillCommandSource,
  promote,
  readCandidate,
  register,
  registerSource,
  type SkillCommandSource,
  type Source,
  type Tool,
} from './shortcuts.js'
