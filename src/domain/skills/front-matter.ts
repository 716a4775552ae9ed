import { isRecord, parseJson } from '../core/index.js'

/** Reads YAML with every scalar as text, and throws for what is not YAML. */
export type ReadYaml = (text: string) => unknown

export interface FrontMatter {
  readonly fields: Readonly<Record<string, unknown>>
  /** It was not valid YAML, and was read as its author must have meant it. */
  readonly wasMended: boolean
}

const FENCED = /^\s*?---[ \t]*\n([^]*?)(?<=\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/
const ENTRY = /^([\w-]+)[ \t]*:(?:\s+(.*))?$/

/** A value that YAML would read as just this text. */
const PLAIN_ENTRY = /^([a-z][\w-]*): +(\p{L}(?:[^:#\p{Cc}]|:(?=\S)|(?<=\S)#)*)$/u

export function splitDocument(raw: string): { header: string; body: string } | undefined {
  const text = (raw.includes('\r') ? raw.replace(/\r\n?/g, '\n') : raw).replace(/^\ufeff/, '')
  const [whole, header] = FENCED.exec(text) ?? []
  if (whole === undefined || header === undefined) return undefined
  const start = whole.length + Number(text[whole.length] === '\n')
  return { header, body: text.slice(start, text.endsWith('\n') ? -1 : undefined) }
}

/** Most headers are plain lines, and a parser would cost far more than reading their files does. */
export function readFrontMatter(header: string, yaml: ReadYaml | undefined): FrontMatter {
  const plain = plainFieldsOf(header)
  if (plain) return { fields: plain, wasMended: false }

  const whole = attempt(yaml, header)
  if (whole) return { fields: whole, wasMended: false }

  const entries = entriesOf(header.split('\n')).map(({ key, first, rest }) => {
    const alone = attempt(yaml, [`${key}: ${first}`, ...rest].join('\n'))
    return [key, alone ? alone[key] : looseValue(key, first, rest)] as const
  })
  return { fields: Object.fromEntries(entries), wasMended: yaml !== undefined }
}

function plainFieldsOf(header: string): Record<string, string> | undefined {
  const fields: Record<string, string> = {}
  for (const line of header.split('\n')) {
    if (line === '') continue
    const match = PLAIN_ENTRY.exec(line)
    if (!match) return undefined
    fields[match[1] ?? ''] = (match[2] ?? '').trimEnd()
  }
  return fields
}

function attempt(yaml: ReadYaml | undefined, text: string): Record<string, unknown> | undefined {
  try {
    const value = yaml?.(text)
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Each key at the margin, with the lines that follow it. */
function entriesOf(lines: readonly string[]): { key: string; first: string; rest: string[] }[] {
  const entries: { key: string; first: string; rest: string[] }[] = []
  for (const line of lines) {
    const [, key, first = ''] = ENTRY.exec(line) ?? []
    if (key !== undefined) entries.push({ key, first: first.trim(), rest: [] })
    else if (!line.startsWith('#')) entries.at(-1)?.rest.push(line)
  }
  return entries
}

function looseValue(key: string, first: string, rest: readonly string[]): unknown {
  const lines = rest.map((line) => line.trim()).filter((line) => line !== '')
  if (/^[>|][+-]?\d?$/.test(first)) return lines.join(first.startsWith('|') ? '\n' : ' ')
  if (first === '' && key !== 'description') {
    if (lines.every((line) => line.startsWith('- ')))
      return lines.map((line) => unquote(line.slice(2).trim()))
    const entries = entriesOf(lines)
    if (entries.length > 0)
      return Object.fromEntries(
        entries.map((one) => [one.key, unquote([one.first, ...one.rest].join(' '))]),
      )
  }
  return unquote([first, ...lines].join(' ').trim())
}

export function unquote(text: string): string {
  const json = text.startsWith('"') ? parseJson(text) : undefined
  if (typeof json === 'string') return json
  if (/^'.*'$/s.test(text)) return text.slice(1, -1).replaceAll("''", "'")
  return /^".*"$/s.test(text) ? text.slice(1, -1) : text
}
