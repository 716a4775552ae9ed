import { parseJson } from '../../core/index.js'
import type { TrackerFile } from './item.js'
import { broken } from './values.js'

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

/** Numbers come as they were written, because as an address `2.10` is not `2.1`. */
export function readJsonFile({ path, content }: TrackerFile): unknown {
  if (parseJson(content) === undefined) throw broken(path, brokenLine(content), 'is not valid JSON')
  return parseJson(
    content.replace(STRING_OR_NUMBER, (token) =>
      token.startsWith('"') ? token : `"${token.replace(/\.0+$/, '')}"`,
    ),
  )
}

/** `JSON.parse` gives no position for some faults, so this looks for the shortest start that has one. */
function brokenLine(content: string): number {
  const lines = content.trimEnd().split('\n')
  let low = 1
  let high = lines.length
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    if (couldGoOn(`${lines.slice(0, middle).join('\n')}\n`)) low = middle + 1
    else high = middle
  }
  return low
}

function couldGoOn(start: string): boolean {
  try {
    JSON.parse(start)
    return true
  } catch (error) {
    const message = String(error)
    return (
      message.includes('end of JSON input') ||
      Number(/at position (\d+)/.exec(message)?.[1]) >= start.length
    )
  }
}
