import { existsSync } from 'node:fs'
import { join } from 'node:path'

/** The committed list of tied files, at the top of the project. */
export const TIED_LIST = '.pleach-sync'

export function hasTiedList(top: string): boolean {
  return existsSync(join(top, TIED_LIST))
}
