import { fileURLToPath } from 'node:url'

/** The `pleach` program of this package. */
export const PLEACH = fileURLToPath(new URL('../../dist/program/pleach.js', import.meta.url))
