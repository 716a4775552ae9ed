import { quoted } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import { shellQuote } from '../kit/shell-quote.js'

const PLAIN = /^[\w:./-]+$/
/** One of sh, cmd and PowerShell gives these a meaning even between double quotes. */
const ACTIVE = /["“”„$`%\r\n]|\\\\|\\$/

/**
 * A line that sh, cmd and PowerShell all read alike. Shared settings meet each of them, and on
 * Windows the client chooses, so no quoting that is made for one shell will do.
 */
export function hookLine(words: readonly string[], platform = process.platform): string {
  return words.map((word) => hookWord(word, platform)).join(' ')
}

function hookWord(word: string, platform: NodeJS.Platform): string {
  if (PLAIN.test(word)) return word
  if (!ACTIVE.test(word)) return `"${word}"`
  if (platform !== 'win32') return shellQuote(word)
  throw new PleachError(
    'invalid',
    `A hook cannot hold ${quoted(word)}, since the shells of Windows read it differently. Use a path or name without $, %, quotes or a double backslash.`,
  )
}
