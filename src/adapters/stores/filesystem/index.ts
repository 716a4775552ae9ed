export { type FilesystemOptions, FilesystemStore } from './filesystem-store.js'
export type { FileSystem } from './folder.js'
