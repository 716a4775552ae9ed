import { LIMITS } from '../core/index.js'

/** One spelling for a file, however a system or a person writes its path. None if it is no such path. */
export function tiedPath(value: unknown): string | undefined {
  if (typeof value !== 'string' || /\p{Cc}/u.test(value)) return undefined

  const parts = value.normalize('NFC').split(/[/\\]/)
  if (parts[0] === '' || /^[a-z]:$/i.test(parts[0] ?? '') || parts.includes('..')) return undefined

  const path = parts.filter((part) => part !== '' && part !== '.').join('/')
  return path.trim() !== '' && path.length <= LIMITS.path.max ? path : undefined
}
