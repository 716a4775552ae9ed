import { PleachError, type RefusalCode } from '../../../ports/index.js'
import { CLIENT_NAMES } from './host.js'

const AS_AN_AGENT = 'To act as an agent, add --as NAME.'

/** By subcommand or tool. The domain names no flag, since its refusals also reach other front ends. */
const HINTS: Readonly<Record<string, Partial<Record<RefusalCode, string>>>> = {
  approve: { not_found: "To approve an agent's work on a task: pleach review ID --approve" },
  reject: { not_found: 'To send back work on a task: pleach review ID --send-back "why"' },
  retry: { not_found: 'To have a failed task tried again: pleach release ID' },
  restore: { conflict: 'Choose the store with --store URL.' },
  task_next: { forbidden: AS_AN_AGENT },
  work: { forbidden: AS_AN_AGENT },
}

/** For where an id is missing. The program never sees what the shell took for a comment. */
export const EATEN_ID = 'A shell drops an unquoted # and all after it: write 150 or "#150".'

export function hintForMissing(label: string): string {
  if (label === 'CLIENT') return ` It is one of ${CLIENT_NAMES.join(', ')}.`
  return /^(ID|TOPIC|RUN|WORDS)/.test(label) ? ` ${EATEN_ID}` : ''
}

/** What other trackers and shells call our subcommands. */
const OUR_WORDS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'done ID': ['close', 'complete', 'finish', 'resolve'],
    'add "Title"': ['create', 'new'],
    'brief, or pleach list': ['status'],
    list: ['ls'],
    'edit ID': ['update', 'move', 'mv'],
    'rm ID': ['delete', 'remove'],
    'search WORDS': ['find', 'grep'],
    'say ID "Text"': ['comment'],
    ready: ['next'],
  }).flatMap(([ours, theirs]) => theirs.map((word) => [word, ours] as const)),
)

export function ourWordsFor(word: string): string | undefined {
  const ours = OUR_WORDS.get(word.toLowerCase())
  return ours && `pleach ${ours}`
}

export function withHint(error: unknown, name: string): unknown {
  if (!(error instanceof PleachError)) return error

  const { code, message, details, next, cause } = error
  const hint = HINTS[name]?.[code]
  return hint ? new PleachError(code, `${message} ${hint}`, { details, next, cause }) : error
}
