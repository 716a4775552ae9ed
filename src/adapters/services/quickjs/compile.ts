import { transform } from 'sucrase'
import type { ScriptFault } from '../../../ports/index.js'

/** Plain JavaScript with every line where it was, so that a fault gives the script's own line. */
export function compile(source: string): string | ScriptFault {
  let code: string
  try {
    code = transform(source, {
      transforms: ['typescript', 'imports'],
      disableESTransforms: true,
    }).code
  } catch (error) {
    const [, message = 'It cannot be read', line = '0'] =
      /^(.*?) \((\d+):\d+\)$/s.exec(error instanceof Error ? error.message : '') ?? []
    return { message, line: Number(line) }
  }

  const imported = code
    .split('\n')
    .findIndex((line) => /\bvar _\w+ = require\(['"]|^require\(['"]/.test(line))
  if (imported >= 0)
    return {
      message: 'A script imports nothing. Use ctx for everything outside it',
      line: imported + 1,
    }
  return /\bexports\.\s*default\s*=/.test(code)
    ? code
    : { message: 'It needs: export default async (input, ctx) => …', line: 1 }
}
