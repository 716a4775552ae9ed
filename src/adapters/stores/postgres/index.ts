export { postgresClient } from './lent-client.js'
export type { PostgresOptions } from './options.js'
export { PostgresStore } from './postgres-store.js'
