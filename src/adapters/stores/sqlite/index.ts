export { sqliteDatabase } from './host-statements.js'
export { type SqliteOptions, SqliteStore } from './sqlite-store.js'
