import { isRecord, metaTool, readArguments, step, toJson } from '../../core/index.js'
import { type Ceiling, fullness } from './ceiling.js'

/**
 * As many of the tools that `meta_tool` listed as the client shows, and the call for the rest. Any
 * other caller gets them all, so the command has no budget of its own.
 */
export function toolsWithin(
  ceiling: Ceiling,
  answer: unknown,
  args: Record<string, unknown>,
): unknown {
  const fits = (page: unknown) => fullness(toJson(page), ceiling) <= 1
  if (!isRecord(answer) || !Array.isArray(answer.tools) || fits(answer)) return answer

  const tools: unknown[] = answer.tools
  const { action, query, offset = 0 } = readArguments(metaTool, args)
  if (action === 'run' || action === 'get') return answer

  const pageOf = (count: number) => {
    const next = [step('The next tools', 'meta_tool', { action, query, offset: offset + count })]
    return { ...answer, tools: tools.slice(0, count), ...(count < tools.length && { next }) }
  }
  let count = 1
  while (count < tools.length && fits(pageOf(count + 1))) count++
  return pageOf(count)
}
