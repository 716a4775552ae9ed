import { intoRange, quoted, RANGES } from '../../../domain/core/index.js'
import {
  type Ceiling,
  type ConnectionOptions,
  DAILY_GROUP,
  type ToolOptions,
} from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'

interface Terms {
  /** A little below where it cuts an answer, since it adds words of its own. */
  readonly ceiling: Ceiling
  /** What it calls itself when it connects. */
  readonly announces?: string
}

const TERMS: Readonly<Record<string, Terms>> = {
  // It cuts at 50,000 characters. The bytes stand for its 25,000 tokens, which only its API counts.
  claude: { ceiling: { chars: 24_000, bytes: 60_000 }, announces: 'claude-code' },
  cursor: { ceiling: { chars: 20_000 } },
  vscode: { ceiling: { chars: 7000 } },
  // It cuts at 40,000 bytes, but at 12,000 for a model that it does not know.
  codex: { ceiling: { chars: 9000, bytes: 9000 }, announces: 'codex-mcp-client' },
  // It cuts at 40,000 characters, and at 65,536 bytes.
  gemini: { ceiling: { chars: 36_000, bytes: 60_000 }, announces: 'gemini-cli-mcp-client' },
  // It cuts at 51,200 bytes, and at 2,000 lines.
  opencode: { ceiling: { chars: 36_000, bytes: 48_000, lines: 1900 }, announces: 'opencode' },
}

/** Below this, hardly a page would fit. */
const LEAST_CEILING = 1000

export interface ClientOptions extends ToolOptions {
  /**
   * The coding client at the other end, such as `codex`. Answers then stay within what it shows,
   * and unless `tools` is given, only the group `daily` is listed.
   */
  readonly client?: string
  readonly channel?: boolean
}

export function ceilingOf(client: string): Ceiling {
  const terms = Object.hasOwn(TERMS, client) ? TERMS[client] : undefined
  if (terms) return terms.ceiling
  const known = Object.keys(TERMS).join(', ')
  throw new PleachError('invalid', `There is no client ${quoted(client)}. The clients: ${known}.`)
}

/**
 * A connection's tools and budget. A client that the settings do not name may still be known by
 * the name that it `announced`: that keeps its answers whole, and leaves its list as it is.
 */
export function connectionOf(
  { client, tools, readOnly, maxChars, channel }: ClientOptions,
  announced?: string,
): ConnectionOptions {
  if (client !== undefined) {
    const ceiling = scaled(ceilingOf(client), maxChars)
    const usual = channel ? [DAILY_GROUP, 'tasks'] : [DAILY_GROUP]
    return { tools: tools ?? usual, readOnly, maxChars: ceiling.chars, ceiling }
  }

  const known = Object.values(TERMS).find(({ announces }) => announces && announces === announced)
  if (!known) return { tools, readOnly, maxChars }
  const ceiling = scaled(known.ceiling, Math.max(maxChars ?? 0, known.ceiling.chars))
  return { tools, readOnly, maxChars: maxChars ?? ceiling.chars, ceiling }
}

/** Whoever gives another budget has set the client's own limits to match. */
function scaled({ chars, bytes, lines }: Ceiling, maxChars = chars): Ceiling {
  const wanted = intoRange(maxChars, { least: LEAST_CEILING, most: RANGES.maxChars.most })
  const scale = (limit?: number) => limit && Math.ceil((limit * wanted) / chars)
  return { chars: wanted, bytes: scale(bytes), lines: scale(lines) }
}
