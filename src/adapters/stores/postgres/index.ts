export type { PostgresOptions } from './options.js'
export { PostgresStore } from './postgres-store.js'
