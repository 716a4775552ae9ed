import { isDeepStrictEqual } from 'node:util'
import { parse, TomlError } from 'smol-toml'
import { isRecord } from '../../../domain/core/index.js'
import { lineEndOf, Unfit } from './client.js'

/** A key that is `undefined` is removed. */
export type Values = Readonly<Record<string, unknown>>

/** Sets keys of the table `[group.name]` line by line, since a TOML writer would drop comments. */
export function setInTable(
  text: string,
  [group, name]: readonly [string, string],
  valuesFor: (old: Values) => Values,
): string {
  const tableOf = (source: string) => {
    const tables = read(source)[group]
    const table = isRecord(tables) ? tables[name] : undefined
    return isRecord(table) ? table : {}
  }
  const values = valuesFor(tableOf(text))
  const missing = (source: string) =>
    Object.entries(values).filter(([key, value]) => !isDeepStrictEqual(tableOf(source)[key], value))

  const changes = missing(text)
  if (changes.length === 0) return text

  const end = lineEndOf(text)
  const lines = statementsOf(/(^|\n)$/.test(text) ? text : text + end)
  const header = new RegExp(`^\\s*\\[\\s*["']?${group}["']?\\s*\\.\\s*["']?${name}["']?\\s*]`)
  if (!lines.some((line) => header.test(line))) {
    lines.push(...(lines.length > 0 ? [end] : []), `[${group}.${name}]${end}`)
  }

  const start = lines.findIndex((line) => header.test(line)) + 1
  for (const [key, value] of changes.toReversed()) {
    const pattern = new RegExp(`^\\s*(\\[|["']?${key}["']?\\s*=)`)
    const at = lines.findIndex((line, index) => index >= start && pattern.test(line))
    const old = lines[at]
    const isNew = old === undefined || /^\s*\[/.test(old)
    if (value === undefined) {
      if (isNew)
        throw new Unfit(`has a ${group}.${name}.${key} that this kind of server cannot have`)
      lines.splice(at, 1)
      continue
    }
    const line = `${key} = ${written(value)}`
    if (isNew) lines.splice(start, 0, line + end)
    else lines[at] = line + commentOf(old) + end
  }

  const edited = lines.join('')
  if (isToml(edited) && missing(edited).length === 0) return edited
  throw new Unfit(`sets ${group} in a way that leaves no room for a [${group}.${name}] table`)
}

/** Adds a key above all tables, unless the file has it. A `#:schema` line has to stay first. */
export function setAtTopIfAbsent(text: string, key: string, value: number): string {
  if (key in read(text)) return text
  const first = /^#:.*\r?\n/.exec(text)?.[0] ?? ''
  return `${first}${key} = ${value}${lineEndOf(text)}${text.slice(first.length)}`
}

/** Of texts, lists and tables, which is all that a server's keys hold. */
function written(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(written).join(', ')}]`
  if (!isRecord(value)) return JSON.stringify(value)
  const pairs = Object.entries(value).map(([key, item]) => `${written(key)} = ${written(item)}`)
  return `{ ${pairs.join(', ')} }`
}

/** Lines with their ends, where a value of several lines counts as one. */
function statementsOf(text: string): string[] {
  const statements: string[] = []
  let open = ''
  for (const line of text.match(/[^\n]*\n/g) ?? []) {
    open += line
    if (!isToml(open)) continue
    statements.push(open)
    open = ''
  }
  return statements
}

/** A `#` starts the comment at the end of a statement if all before it is whole. */
function commentOf(statement: string): string {
  const mark = [...statement.matchAll(/[ \t]*#/g)].find(({ index }) =>
    isToml(statement.slice(0, index)),
  )
  return mark ? statement.slice(mark.index).trimEnd() : ''
}

function isToml(text: string): boolean {
  try {
    read(text)
    return true
  } catch {
    return false
  }
}

function read(text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    throw error instanceof TomlError ? new Unfit(`is not valid TOML at line ${error.line}`) : error
  }
}
