import { foldText } from '../text/fold.js'
import { isRecord } from '../text/json.js'

/** What stands where a person's own text was. */
export const ERASED = '[erased]'

/** As the author of a text: pleach itself, whose words for a person can mean nobody else. */
export const BY_PLEACH = 0

/** A shorter external id, or a plain number, could be any word or count. */
const DISTINCTIVE = /^(?=.*\D).{8,}$/

/** A letter or digit of a script that sets its words apart. */
const WORDY = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{M}\p{N}]`
/** A quoted text has `\n` for a line break. */
const WORD_START = String.raw`(?:(?<!${WORDY}[-._@+]?)|(?<=\\[nrt]))`
const WORD_END = String.raw`(?![-._@+]?${WORDY})`

/** All that a person went by. What they did not have is empty. */
export interface Identity {
  readonly name: string
  readonly email: string
  readonly display_name: string
  readonly external_id: string
}

export interface PersonToErase extends Identity {
  readonly id: number
  /** Their name from now on, such as `erased-7`. */
  readonly standIn: string
  /** Whether all that they wrote goes too. */
  readonly writings: boolean
  /** More words for them, which go from everyone's text. */
  readonly aliases: readonly string[]
}

export interface ErasedPerson extends PersonToErase {
  /**
   * The text with the stand-in for each @mention, email address and alias of theirs. Their bare name
   * goes too if they wrote the text, or pleach did (`authorId` 0).
   */
  scrub(text: string, authorId?: number): string
  /** The same for each string and key of a JSON value. */
  scrubJson<T>(value: T, authorId?: number): T
  /** Whether a string in a value that pleach keeps has any word for them. */
  isNamedIn(value: unknown): boolean
  /** How many texts `scrub` has left with their bare name. */
  stillNamed(): number
}

/** What the `others` go by stays whole, even where it holds the person's name: "ana maria". */
export function erasedPerson(person: PersonToErase, others: readonly Identity[]): ErasedPerson {
  const { id, name, email, display_name, external_id, standIn, aliases } = person
  const bare = name === standIn ? [] : [name, display_name]
  const sure = [email, DISTINCTIVE.test(external_id) ? external_id : '', ...aliases]
  const own = [...bare, ...sure].filter((word) => word !== '')
  const sureKeys = new Set(sure.map(foldText))
  const nameKey = foldText(name)

  const kept = [
    standIn,
    ...others.flatMap((one) => [one.name, one.email, one.display_name]),
  ].filter((word) => own.some((part) => foldText(word).includes(foldText(part))))
  const keptKeys = new Set(kept.map(foldText))
  const pattern = anyWord([...own, ...kept])
  let stillNamed = 0

  const scrub = (text: string, authorId?: number): string => {
    if (own.length === 0) return text

    const isExact = authorId === BY_PLEACH || authorId === id
    let isLeft = false
    const scrubbed = text.replace(pattern, (word: string, at: number) => {
      const key = foldText(word)
      if (sureKeys.has(key)) return standIn
      if (key !== nameKey && keptKeys.has(key)) return word
      if (text[at - 1] === '@') return standIn
      // In pleach's own sentences, "may" is not May.
      const isCommonWord = word === key && text !== word && !bare.includes(word)
      if (authorId === BY_PLEACH && isCommonWord) return word

      isLeft ||= !isExact
      return isExact ? standIn : word
    })
    if (isLeft) stillNamed += 1
    return scrubbed
  }

  const scrubValue = (value: unknown, authorId?: number): unknown => {
    if (typeof value === 'string') return scrub(value, authorId)
    if (Array.isArray(value)) return value.map((item) => scrubValue(item, authorId))
    if (!isRecord(value)) return value
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [scrub(key), scrubValue(inner, authorId)]),
    )
  }

  const isNamedIn = (value: unknown): boolean => {
    if (typeof value === 'string') return scrub(value, BY_PLEACH) !== value
    if (Array.isArray(value)) return value.some(isNamedIn)
    return isRecord(value) && isNamedIn(Object.values(value))
  }

  return {
    ...person,
    scrub,
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only its strings change
    scrubJson: <T>(value: T, authorId?: number) => scrubValue(value, authorId) as T,
    isNamedIn,
    stillNamed: () => stillNamed,
  }
}

/** The longest wins, in any letter case and either normal form. */
function anyWord(words: readonly string[]): RegExp {
  const choices = words
    .flatMap((word) => [word.normalize('NFC'), word.normalize('NFD')])
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'))
  const any = `(?:${choices.join('|')})`
  // The look-ahead comes first because it fails soonest.
  return new RegExp(`(?=${any})${WORD_START}${any}${WORD_END}`, 'giu')
}
