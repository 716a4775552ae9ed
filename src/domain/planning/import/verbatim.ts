import { isComposed } from './accents.js'
import { takeBox } from './boxes.js'
import { asLooseItem } from './loose-items.js'

// How a description is written so that an import reads the very same text.

/** What an import would change, or a reader could not see. */
const INVISIBLE = /[^\P{Cc}\t\n]|[\u2028\u2029\ufeff]/u

/** The start of a heading, item, quote, fence or HTML block. */
const OPENS_BLOCK = /^(?:\s|(?:#+|[-+*]|\d+[.)])(?:\s|$)|[><]|```|~~~)/
/** A rule, a heading's underline, or the second row of a table. */
const RULED = /^[-=_*|:\s]*$/
/** Brackets that are surely no link definition. */
const CLOSED_BRACKETS = /^\[[^[\]\\]*\](?!:)/

/** A description as the title of an item, and the lines under it. */
export interface Layout {
  readonly title: string
  readonly below: readonly string[]
  readonly quoted: boolean
}

export function layOut(description: string): Layout {
  const [title = '', ...below] = description.split('\n')
  return isPlain(description)
    ? { title, below, quoted: false }
    : inQuote(description, isPlain(title))
}

/** Only a title that is a paragraph of its own can stay outside the quote. */
export function inQuote(description: string, canBeTitle: boolean): Layout {
  const [title = '', ...rest] = description.split('\n')
  return rest.length > 1 && rest[0] === '' && canBeTitle
    ? { title, below: toQuote(rest.slice(1).join('\n')), quoted: true }
    : { title: '', below: toQuote(description), quoted: true }
}

export function linkLabel(title: string): string {
  return isPlain(title) ? title : 'Link'
}

/** Whether cleaning a document leaves the text as it is, and a reader sees all of it. */
export function isVisible(text: string): boolean {
  return !INVISIBLE.test(text) && isComposed(text)
}

/** Whether the text is just paragraphs, which come back from an import as they are. */
export function isPlain(text: string): boolean {
  if (!isVisible(text) || text.includes('<!--')) return false
  return text.split('\n\n').every((paragraph) => paragraph.split('\n').every(isPlainLine))
}

function isPlainLine(line: string): boolean {
  if (OPENS_BLOCK.test(line) || RULED.test(line) || line.trimEnd() !== line) return false
  if (takeBox(line) || asLooseItem(line)) return false
  return !line.startsWith('[') || CLOSED_BRACKETS.test(line)
}

/** The lines of a block quote. What would not survive in one is a character reference. */
function toQuote(text: string): string[] {
  return text
    .replace(/&(?=#)/g, reference)
    .replace(new RegExp(INVISIBLE, 'gu'), reference)
    .replace(/[^\S\n]$/, reference)
    .split('\n')
    .map((line) => (isComposed(line) ? line : line.replace(/\P{ASCII}/gu, reference)))
    .map((line) => (line === '' ? '>' : `> ${line}`))
}

export function fromQuote(source: string): string {
  return source
    .split('\n')
    .map((line) => line.replace(/^[ \t]*> ?/, ''))
    .join('\n')
    .replace(/&#(\d{1,7});/g, (written, digits: string) => characterOf(Number(digits)) ?? written)
}

function reference(character: string): string {
  return `&#${character.codePointAt(0)};`
}

function characterOf(code: number): string | undefined {
  const isSurrogate = code >= 0xd800 && code <= 0xdfff
  return code === 0 || code > 0x10ffff || isSurrogate ? undefined : String.fromCodePoint(code)
}
