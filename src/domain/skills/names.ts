import { PleachError } from '../../ports/index.js'
import { quoted } from '../core/index.js'

export const NAME_RULE = '1 to 64 of a-z, 0-9, - and _, starting with a letter or digit'

/** A valid name is also safe as the name of a folder. */
export function validSkillName(name: string): boolean {
  return /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name)
}

export function requireSkillName(name: string): string {
  if (validSkillName(name)) return name
  throw new PleachError('invalid', `${quoted(name)} cannot name a skill. Use ${NAME_RULE}.`)
}
