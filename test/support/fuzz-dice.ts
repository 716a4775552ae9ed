import { inspect } from 'node:util'
import { PleachError } from '../../src/composition/index.js'

/** `PLEACH_FUZZ=20` runs twenty times as many cases, and `PLEACH_FUZZ=0.1` a tenth. */
export const times = (count: number) => Math.ceil(count * Number(process.env.PLEACH_FUZZ ?? 1))

/** `PLEACH_FUZZ_SEED` gives other cases. */
export function seededDice(seed = Number(process.env.PLEACH_FUZZ_SEED ?? 1)) {
  let state = Math.imul(seed, 0x9e3779b1) || 1
  const next = () => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
  const below = (count: number) => Math.floor(next() * count)
  return {
    below,
    chance: (odds: number) => next() < odds,
    pick: (list) => list[below(list.length)],
  }
}

export const NUMBERS = [
  [0, -0, -1, 1, 2, 0.5, -1e-9, 999, 65_536, 2 ** 31, -(2 ** 31) - 1, 2 ** 32, 1e15 - 1, 8.7e15],
  [2 ** 53 - 1, 1 - 2 ** 53, 2 ** 53, 2 ** 63, 1e21, 1e308, 5e-324, NaN, Infinity],
].flat()

export const TEXTS = [
  ['', ' ', '\n', '\r\n', '\t', '\0', 'a\0b', '\ud800', '\udc00x', '\ufeff', '\u2028', '\u202e'],
  ['__proto__', 'constructor', 'toString', 'İßﬃ', '👩‍👩‍👧', 'e\u0301', '%', '%zz', '_', '\\', '$&'],
  ['"', "'", '*', '(', '[', '{', '"a" OR', '.', '..', '../x', '/', ',', ',,1', '#', '@', '@owner'],
  [
    'null',
    '[]',
    '{}',
    '[[1]]',
    '{"toString":1}',
    '-1',
    '1e999',
    '9'.repeat(25),
    '9007199254740991',
  ],
  ['0000-00-00', '+275760-09-14', '9999-12-31T23:59:60Z', '99999999999999d', '0s', '<b>&#0;</b>'],
  ['---', '```', '- [ ] ', '> ', '<!--', '&a [*a]', '*a', '!!binary ', '? ', ': ', '<<: ', '|'],
  ['x'.repeat(300), 'é '.repeat(3000), '['.repeat(200), 'ﷺ'.repeat(190)],
].flat()

const SHAPES = [
  [null, true, false, [], {}, [[]], [null], [{}], ['a', 1], { id: 1 }, { length: 1e9 }],
  JSON.parse('[{"__proto__":{"id":1}}, {"toString":1,"valueOf":1}, [{"toString":1}]]'),
].flat()

export const wild = (dice) => dice.pick(dice.pick([NUMBERS, TEXTS, SHAPES]))

/** The text with one thing cut, doubled, swapped or put in. */
export function mutateText(dice, text: string) {
  const at = dice.below(text.length + 1)
  const lines = text.split('\n')
  const line = dice.below(lines.length)
  const replaceOne = (pattern, by) => {
    const hit = dice.pick([...text.matchAll(pattern)])
    return hit ? text.slice(0, hit.index) + by + text.slice(hit.index + hit[0].length) : text + by
  }
  return dice.pick([
    () => text.slice(0, at),
    () => text.slice(0, at) + text.slice(at + 1 + dice.below(8)),
    () => text.slice(0, at) + dice.pick(TEXTS) + text.slice(at),
    () => lines.toSpliced(line, 1).join('\n'),
    () => lines.toSpliced(line, 0, dice.pick(lines)).join('\n'),
    () => replaceOne(/\d+/g, String(dice.pick(NUMBERS))),
    () => replaceOne(/\w+/g, dice.pick(TEXTS)),
    () => replaceOne(/\w+/g, dice.pick(text.match(/\w+/g) ?? [''])),
    () => replaceOne(/(?<=: ).+/g, JSON.stringify(wild(dice))),
  ])()
}

/** The value with one part, at any depth, dropped, doubled or replaced. */
export function mutateJson(dice, value) {
  if (typeof value === 'string' && dice.chance(0.5)) return mutateText(dice, value)
  if (typeof value === 'number' && dice.chance(0.7)) return dice.pick(NUMBERS)
  const entries = typeof value === 'object' && value ? Object.entries(value) : []
  if (entries.length === 0 || dice.chance(0.05)) return wild(dice)

  const at = dice.below(entries.length)
  const [key, part] = entries[at]
  const changed = dice.chance(0.85)
    ? entries.with(at, [key, mutateJson(dice, part)])
    : dice.pick([entries.toSpliced(at, 1), [...entries, [dice.pick(TEXTS), part]]])
  return Array.isArray(value) ? changed.map(([, one]) => one) : Object.fromEntries(changed)
}

/** A file with a few faults. In JSON and JSON Lines, most of them leave the syntax whole. */
export function mutateFile(dice, text: string) {
  const asJson = (json) => JSON.stringify(mutateJson(dice, JSON.parse(json)))
  const lines = text.split('\n')
  const at = dice.below(lines.length)
  const ways = [() => asJson(text), () => lines.with(at, asJson(lines[at])).join('\n')]
  let changed
  for (const way of dice.chance(0.75) ? ways : []) {
    try {
      changed ??= way()
    } catch {
      // It is not that kind of file.
    }
  }
  changed ??= mutateText(dice, text)
  return dice.chance(0.3) ? mutateFile(dice, changed) : changed
}

const isCallersFault = (error) => error instanceof PleachError && error.code !== 'unavailable'

/** Gathers what went wrong, with one example for each cause, so that one run shows them all. */
export function faultLog() {
  const faults = new Map()
  const note = (what, given) =>
    faults.has(what) ||
    faults.set(what, inspect(given, { depth: 6, maxStringLength: 400, breakLength: Infinity }))
  return {
    note,
    list: () => [...faults].map(([what, given]) => `${what} <- ${given}`),
    /** An answer or a refusal. Anything else is noted, as is the refusal `internal`. */
    async attempt(given, act, isClean = isCallersFault) {
      try {
        return { answer: await act() }
      } catch (error) {
        const cause = error.cause ?? error
        if (!isClean(error) || error.code === 'internal')
          note(String(cause.stack).split('\n', 4).join(' ').replace(/\s+/g, ' '), given)
        return { refusal: error }
      }
    },
  }
}
