import { PleachError, type SkillDocument } from '../../ports/index.js'
import { formatNumber, isRecord, longestFit, quoted } from '../core/index.js'
import { readFrontMatter, type ReadYaml, splitDocument, unquote } from './front-matter.js'
import { NAME_RULE, validSkillName } from './names.js'
import * as caps from './constants.js'

/** Read at the top level too, where older drafts have them. */
const PROVENANCE = ['origin', 'drafted_at']
const LINE_BREAK = /[\p{Cc}\u2028\u2029]/u

export interface ParseOptions {
  /** The name of its folder, which wins over the name in the file. */
  readonly folder?: string
  /** Without one, the header is read line by line, which suits all but unusual YAML. */
  readonly yaml?: ReadYaml
}

/** Reads a `SKILL.md` as people write them. What cannot be a skill is refused as `invalid`. */
export function parseSkill(raw: string, { folder, yaml }: ParseOptions = {}): SkillDocument {
  const document = splitDocument(raw)
  if (!document)
    throw new PleachError(
      'invalid',
      'It has no front matter. Start it with a name and a description between two --- lines.',
    )

  const { fields, wasMended } = readFrontMatter(document.header, yaml)
  const warnings = wasMended
    ? ['Its front matter is not valid YAML, and was read line by line.']
    : []
  const name = nameOf(textOf(fields.name), folder, warnings)
  const description = fitDescription(textOf(fields.description), warnings)
  if (description === '')
    throw new PleachError('invalid', 'It has no description. Add one that says when to use it.')

  const license = capBytes(textOf(fields.license), caps.MAX_LICENSE_BYTES, 'license', warnings)
  const compatibility = capBytes(
    textOf(fields.compatibility),
    caps.MAX_COMPATIBILITY_BYTES,
    'compatibility',
    warnings,
  )
  return {
    name,
    description,
    body: document.body,
    ...(license !== '' && { license }),
    ...(compatibility !== '' && { compatibility }),
    metadata: metadataOf(fields, warnings),
    allowedTools: toolsOf(fields['allowed-tools'], warnings),
    ...(isForPeopleOnly(fields, warnings) && { disableModelInvocation: true }),
    warnings,
  }
}

/** The name in the file itself, whatever its folder is called. Empty if it has none. */
export function writtenName(raw: string, yaml?: ReadYaml): string {
  const document = splitDocument(raw)
  return document ? textOf(readFrontMatter(document.header, yaml).fields.name) : ''
}

/** One line, within the cap. */
export function fitDescription(text: string, warnings: string[]): string {
  const line = LINE_BREAK.test(text)
    ? text
        .split(LINE_BREAK)
        .map((part) => part.trim())
        .filter((part) => part !== '')
        .join(' ')
    : text.trim()
  if (line.length <= caps.MAX_DESCRIPTION_CHARS) return line

  const points = Array.from(line)
  if (points.length <= caps.MAX_DESCRIPTION_CHARS) return line
  warnings.push(
    `The description was cut to ${formatNumber(caps.MAX_DESCRIPTION_CHARS)} characters.`,
  )
  return points.slice(0, caps.MAX_DESCRIPTION_CHARS).join('').trimEnd()
}

function nameOf(written: string, folder: string | undefined, warnings: string[]): string {
  const name = [folder, folder?.toLowerCase(), written].find(
    (candidate) => candidate !== undefined && validSkillName(candidate),
  )
  if (name === undefined)
    throw new PleachError(
      'invalid',
      `${quoted(folder ?? written)} cannot name a skill. Use ${NAME_RULE}.`,
    )

  if (name !== written) {
    warnings.push(
      `${written === '' ? 'It has no name' : `It calls itself ${quoted(written)}`}, and goes by its folder's name.`,
    )
  } else if (folder !== undefined && name !== folder) {
    warnings.push(
      `Its folder ${quoted(folder)} cannot name a skill, so it goes by the name in its file.`,
    )
  }
  return name
}

function metadataOf(
  fields: Readonly<Record<string, unknown>>,
  warnings: string[],
): Record<string, string> {
  const topLevel = PROVENANCE.filter((key) => key in fields).map(
    (key) => [key, fields[key]] as const,
  )
  if (topLevel.length === 0 && fields.metadata === undefined) return {}

  const entries = Object.entries({
    ...Object.fromEntries(topLevel),
    ...(isRecord(fields.metadata) && fields.metadata),
  })
  const kept = capCount(entries, caps.MAX_METADATA_ENTRIES, 'metadata', warnings)
  return Object.fromEntries(
    kept.map(([key, value]) => [
      key,
      capBytes(textOf(value), caps.MAX_METADATA_VALUE_BYTES, `metadata ${quoted(key)}`, warnings),
    ]),
  )
}

/** Whoever wrote a value that is neither yes nor no most likely meant to keep models out. */
function isForPeopleOnly(fields: Readonly<Record<string, unknown>>, warnings: string[]): boolean {
  const written = textOf(fields['disable-model-invocation'])
  // A header that was read line by line still has its comments, and gives [] for no value.
  const value = unquote(written.replace(/(^|\s+)#.*/s, ''))
  if (/^(|\[\]|false|no|off|0)$/i.test(value)) return false

  if (!/^(true|yes|on|1)$/i.test(value))
    warnings.push(`disable-model-invocation is ${quoted(value)}, which is read as true.`)
  return true
}

/** A list; or names set apart by spaces or commas, outside brackets: `Read, Bash(git log:*)`. */
function toolsOf(value: unknown, warnings: string[]): string[] {
  if (value === undefined) return []

  const names = Array.isArray(value)
    ? value.map(textOf)
    : splitOutsideBrackets(textOf(value).replace(/^\[(.*)\]$/s, '$1')).map(unquote)
  const kept = capCount(
    names.filter((name) => name !== ''),
    caps.MAX_ALLOWED_TOOLS,
    'allowed-tools',
    warnings,
  )
  return kept.map((name) =>
    capBytes(name, caps.MAX_ALLOWED_TOOL_NAME_BYTES, 'name of an allowed tool', warnings),
  )
}

function splitOutsideBrackets(text: string): string[] {
  const names = ['']
  let depth = 0
  for (const character of text) {
    depth = Math.max(0, depth + Number('(['.includes(character)) - Number(')]'.includes(character)))
    if (depth === 0 && /[\s,]/.test(character)) names.push('')
    else names[names.length - 1] += character
  }
  return names
}

function textOf(value: unknown): string {
  if (value === undefined || value === null) return ''
  if (typeof value === 'string') return value.trim()
  try {
    return JSON.stringify(value)
  } catch {
    throw new PleachError('invalid', 'A value in its front matter holds itself. Remove the alias.')
  }
}

function capCount<T>(items: T[], most: number, what: string, warnings: string[]): T[] {
  if (items.length > most) warnings.push(`Only the first ${most} entries of ${what} were kept.`)
  return items.slice(0, most)
}

function capBytes(text: string, most: number, what: string, warnings: string[]): string {
  if (text.length * 3 <= most) return text

  const fits = (part: string) => new TextEncoder().encode(part).length <= most
  if (fits(text)) return text
  warnings.push(`The ${what} was cut to ${formatNumber(most)} bytes.`)
  return longestFit(text.slice(0, most + 2), fits)
}
