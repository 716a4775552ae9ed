import { unique } from '../collections.js'
import { parseJson } from '../text/json.js'
import { LIMITS } from './limits.js'

// Readers of one loosely written value. Each gives `undefined` for what it does not take.

export function idOf(value: unknown): number | undefined {
  const number = typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value
  return typeof number === 'number' && Number.isSafeInteger(number) && number > 0
    ? number
    : undefined
}

/** Screens show an id as `#150`, so it may be written that way. */
export function withoutHash(text: string): string {
  return text.replace(/^\s*#(?=\d+\s*$)/, '')
}

export function shownIdOf(value: unknown): number | undefined {
  return idOf(typeof value === 'string' ? withoutHash(value) : value)
}

export function listOf<T>(value: unknown, read: (item: unknown) => T | undefined): T[] | undefined {
  const items = itemsOf(value).map(read)
  return items.every((item) => item !== undefined) ? unique(items) : undefined
}

/** A list as an argument that is published as text. JSON keeps an item whole that a comma would not. */
export function listText(items: readonly string[]): string {
  return items.some((item) => /^\[|,/.test(item)) ? JSON.stringify(items) : items.join(',')
}

export function nameOf(value: unknown): string | undefined {
  if (typeof value === 'number') return idOf(value)?.toString()
  const name = typeof value === 'string' ? cleanText(value).trim() : ''
  return isLine(name) && name.length <= LIMITS.name.max ? name : undefined
}

/** Exact text, so it is neither trimmed nor folded. A whole number stands for its digits. */
export function externalIdOf(value: unknown): string | undefined {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? String(value) : undefined
  return typeof value === 'string' && isLine(value) ? cleanText(value) : undefined
}

export function isLine(text: string): boolean {
  return text !== '' && !/[\p{Cc}\u2028\u2029]/u.test(text)
}

/** Not every engine can store a lone surrogate or NUL. */
export function cleanText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\ufffd')
}

function itemsOf(value: unknown): unknown[] {
  if (typeof value !== 'string') return Array.isArray(value) ? value : [value]
  if (value.trim() === '') return []

  const json = value.trimStart().startsWith('[') ? parseJson(value) : undefined
  if (Array.isArray(json)) return json
  // Broken JSON is not split at its commas, or its quotes and brackets would become names.
  return /^\s*\[\s*["']/.test(value) ? [undefined] : value.split(',')
}
