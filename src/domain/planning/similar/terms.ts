import { foldText, patternOnUse, unique } from '../../core/index.js'

/** Words that say nothing about which piece of work is meant. */
const FILLERS = new Set(
  (
    'a add an and are as at be bug by can do does fix for from implement in into is issue it its ' +
    'make of on or our s should so that the this to up we when while with'
  ).split(' '),
)

/** These scripts put no space between words, or join a word to its particles. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}`
const HIRAGANA = String.raw`\p{sc=Hiragana}`

/** Hiragana between other scripts is mostly grammar, as the fillers are in English. */
const PIECE = String.raw`([${UNSPACED}]+)|(${HIRAGANA}+)|(?:(?![${UNSPACED}${HIRAGANA}])[\p{L}\p{M}\p{N}])+`

/** What tells siblings apart: `3`, `v2`, `1.4`, `B`, `III`, `第二`. */
const NUMBERING = String.raw`\p{N}+(?:\.\p{N}+)*|(?<=\s)(?:[A-Z]|[IVX]{2,4})(?![\p{L}\p{N}])|第[一二三四五六七八九十百]+`

const ENDING = /(?<=\p{L}{3})(?:ies|ied|ing|ed|es|e|y|(?<!s)s)$/u
const DOUBLED = /(?<=\p{L}{2})([b-df-hj-np-tv-z])\1$/u
const STEM_LENGTH = 6

const piecePattern = patternOnUse(PIECE, 'gu')
const numberingPattern = patternOnUse(NUMBERING, 'gu')

/** A title, as far as it counts for a comparison. */
export interface Terms {
  /** The stems of its words, and pairs of characters where there are no spaces. */
  readonly words: ReadonlySet<string>
  readonly numbering: ReadonlySet<string>
  /** Parts of it to search for. One of fewer than three characters would match too much. */
  readonly probes: readonly string[]
}

export function termsOf(title: string): Terms {
  const pieces = [...foldText(title).matchAll(piecePattern())]
  const telling = pieces.filter(([piece, , hiragana]) => !hiragana && !FILLERS.has(piece))
  const words: string[] = []
  const probes: string[] = []
  for (const [piece, unspaced, hiragana] of telling.length > 0 ? telling : pieces) {
    const isRun = (unspaced ?? hiragana) !== undefined
    const parts = isRun ? stretches(piece, 2) : [stemOf(piece)]
    words.push(...parts)
    probes.push(...(isRun ? stretches(piece, 3) : parts))
  }

  return {
    words: new Set(words),
    numbering: new Set(title.match(numberingPattern())),
    probes: unique(probes).filter((probe) => Array.from(probe).length >= 3),
  }
}

/** It is the start of its word, so a search for it finds the word's other forms. */
function stemOf(word: string): string {
  if (/\d/.test(word)) return word
  const stem = word.replace(ENDING, '').replace(DOUBLED, '$1')
  return Array.from(stem).slice(0, STEM_LENGTH).join('')
}

function stretches(run: string, length: number): string[] {
  const characters = Array.from(run)
  return Array.from({ length: Math.max(1, characters.length - length + 1) }, (_, at) =>
    characters.slice(at, at + length).join(''),
  )
}
