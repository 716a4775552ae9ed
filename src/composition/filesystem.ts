export * from '../adapters/filesystem/index.js'
export * from '../adapters/skill-folders/index.js'
