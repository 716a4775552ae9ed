import type { Level } from '../../../../domain/core/index.js'
import type { Options } from '../parts/form.js'

export const LEVEL_NAMES: Readonly<Record<Level, string>> = {
  no_access: 'No access',
  read: 'Read',
  feedback: 'Read and post',
  write: 'Write',
  admin: 'Admin',
}

export const LEVEL_OPTIONS: Options = Object.entries(LEVEL_NAMES)
