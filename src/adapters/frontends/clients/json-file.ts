import { isDeepStrictEqual } from 'node:util'
import * as jsonc from 'jsonc-parser'
import type { JSONPath, Node, ParseError } from 'jsonc-parser'
import { type FileEdit, lineEndOf, Unfit } from './client.js'

/** A change to a JSON text, which may hold comments. It leaves every other character as it is. */
export type JsonChange = (text: string) => string

export function jsonFile(path: string, ...changes: readonly JsonChange[]): FileEdit {
  const apply = (text: string) =>
    changes.reduce((changed, change) => change(changed), withRoot(text))
  return { path, apply }
}

/** For a file that may hold leftovers of ours. It is never created. */
export function jsonFileIfThere(path: string, ...changes: readonly JsonChange[]): FileEdit {
  return { path, apply: (text) => (text.trim() ? jsonFile(path, ...changes).apply(text) : text) }
}

export function set(path: JSONPath, value: unknown): JsonChange {
  return (text) => {
    if (isDeepStrictEqual(valueAt(text, path), value)) return text
    const node = nodeAt(text, path)
    if (!node) return add(text, path, value)
    const written = layOut(text, value, indentAt(text, node.offset))
    return text.slice(0, node.offset) + written + text.slice(node.offset + node.length)
  }
}

export function setIfAbsent(path: JSONPath, value: unknown): JsonChange {
  return (text) => (nodeAt(text, path) ? text : add(text, path, value))
}

/** Makes a change only if there is something at `path`. */
export function when(path: JSONPath, change: JsonChange): JsonChange {
  return (text) => (nodeAt(text, path) ? change(text) : text)
}

/** Adds an item to a list that lacks it. */
export function include(path: JSONPath, item: unknown): JsonChange {
  return (text) => {
    const list = nodeAt(text, path)
    if (!list) return add(text, path, [item])
    if (list.type !== 'array') throw new Unfit(`has a ${path.join('.')} that is not a list`)
    const isThere = list.children?.some((child) => isDeepStrictEqual(plain(child), item))
    return isThere ? text : append(text, list, '', item)
  }
}

/** Takes out a key or an item, with its comma. */
export function remove(path: JSONPath): JsonChange {
  return (text) => {
    const node = nodeAt(text, path)
    if (!node) return text

    const entry = node.parent?.type === 'property' ? node.parent : node
    const siblings = entry.parent?.children ?? []
    const comma = commaAfter(text, entry) ?? commaAfter(text, siblings[siblings.indexOf(entry) - 1])
    // Up to a line comment, the line break has to stay.
    const before = text.slice(0, entry.offset)
    const start = /\/\/.*\s*$/.test(before) ? entry.offset : before.trimEnd().length
    return jsonc.applyEdits(text, [
      { offset: start, length: entry.offset + entry.length - start, content: '' },
      ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
    ])
  }
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined
  const scanner = jsonc.createScanner(text, true)
  scanner.setPosition(node.offset + node.length)
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** The path of the first string under `path` that matches. */
export function findText(text: string, path: JSONPath, pattern: RegExp): JSONPath | undefined {
  const within = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(within)]
  const top = nodeAt(text, path)
  const found = top && within(top).find((node) => pattern.test(String(node.value)))
  return found && jsonc.getNodePath(found)
}

function withRoot(text: string): string {
  const scanner = jsonc.createScanner(text, true)
  scanner.scan()
  if (scanner.getTokenOffset() < text.length) return text
  const end = lineEndOf(text)
  return `${text}${/(^|\n)$/.test(text) ? '' : end}{}${end}`
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const errors: ParseError[] = []
  const root = jsonc.parseTree(text, errors, { allowTrailingComma: true })
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length
    throw new Unfit(`is not valid JSON at line ${line}`)
  }
  // If a key occurs twice, a client reads the last.
  return path.reduce<Node | undefined>(
    (node, key) =>
      typeof key === 'number'
        ? node?.children?.[key]
        : node?.children?.findLast(
            (child) => child.type === 'property' && child.children?.[0]?.value === key,
          )?.children?.[1],
    root,
  )
}

export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path)
  return node && plain(node)
}

/** The parser's objects have no prototype, and so would equal none of ours. */
function plain(node: Node): unknown {
  return structuredClone(jsonc.getNodeValue(node))
}

function add(text: string, path: JSONPath, value: unknown): string {
  const [above, key = ''] = [path.slice(0, -1), path.at(-1)]
  const parent = nodeAt(text, above)
  if (!parent) return add(text, above, { [key]: value })
  if (parent.type === 'object') return append(text, parent, `${JSON.stringify(key)}: `, value)
  throw new Unfit(`has a ${above.join('.') || 'top level'} that is not an object`)
}

/** The parser's own `modify` would move a comment from the end of the last entry to the new one. */
function append(text: string, parent: Node, label: string, value: unknown): string {
  const close = parent.offset + parent.length - 1
  const last = parent.children?.at(-1)
  const lastEnd = last ? last.offset + last.length : parent.offset + 1
  const tail = text.slice(lastEnd, close)
  const comma = last && !jsonc.stripComments(tail).includes(',') ? ',' : ''

  const [end, outer] = [lineEndOf(text), indentAt(text, parent.offset)]
  const inner = outer + indentUnit(text)
  const space = tail.slice(tail.trimEnd().length)
  return [
    text.slice(0, lastEnd) + comma + tail.trimEnd(),
    end + inner + label + layOut(text, value, inner),
    (space.includes('\n') ? space : end + outer) + text.slice(close),
  ].join('')
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndOf(text) + indent)
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? ''
}
