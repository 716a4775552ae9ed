import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod'
import { usageFields } from '../../../../domain/attempts/index.js'
import { parseJson } from '../../../../domain/core/index.js'
import type { Usage } from '../../kit/worker-terms.js'

/** It names the file in which a plain program may say what its run used. */
export const USAGE_VARIABLE = 'PLEACH_USAGE_FILE'

const MOST_BYTES = 10_000

export function newUsagePath(): string {
  return join(tmpdir(), `pleach-usage-${randomUUID()}.json`)
}

/** Reads the file and removes it. A run whose file is no use counts as one that reported nothing. */
export function takeUsage(path: string, onLog?: (text: string) => void): Usage | undefined {
  if (!existsSync(path)) return undefined

  const fields = usageFields()
  try {
    const stats = statSync(path)
    if (!stats.isFile() || stats.size > MOST_BYTES) throw new Error('It is no small file.')
    const text = new TextDecoder().decode(readFileSync(path))
    const usage = z.strictObject(fields).parse(parseJson(text))
    return { input_tokens: 0, cached_tokens: 0, output_tokens: 0, ...usage }
  } catch {
    onLog?.(
      `The run's cost is not counted: ${USAGE_VARIABLE} must hold one JSON object with any of ${Object.keys(fields).join(', ')}, as numbers from 0 up, and whole ones for tokens.`,
    )
    return undefined
  } finally {
    rmSync(path, { recursive: true, force: true })
  }
}
