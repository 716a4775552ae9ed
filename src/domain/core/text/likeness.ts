type Words = ReadonlySet<string>

/** The cosine between a text's words and each other text's. A word that few have weighs more. */
export function wordScores(own: Words, others: readonly Words[]): number[] {
  const score = wordScorer(others)
  return others.map((words) => score(words, own))
}

/** The cosine between the words of any two texts. A word that few of these have weighs more. */
export function wordScorer(texts: readonly Words[]): (a: Words, b: Words) => number {
  const textsWith = new Map<string, number>()
  for (const words of texts)
    for (const word of words) textsWith.set(word, (textsWith.get(word) ?? 0) + 1)

  const rarity = (word: string) =>
    1 + Math.log((texts.length + 1) / ((textsWith.get(word) ?? 0) + 1))
  const sum = (words: Iterable<string>) =>
    [...words].reduce((total, word) => total + rarity(word) ** 2, 0)

  const weights = new WeakMap<Words, number>()
  const weight = (words: Words): number => {
    const known = weights.get(words) ?? sum(words)
    weights.set(words, known)
    return known
  }

  return (a, b) => {
    const shared = sum(common(a, b))
    return shared === 0 ? 0 : shared / Math.sqrt(weight(a) * weight(b))
  }
}

export function common(a: Words, b: Words): string[] {
  return [...a].filter((item) => b.has(item))
}

/** The share of adjacent character pairs that another text has in common with this one. */
export function pairScorer(draft: string): (other: string) => number {
  const text = plainText(draft)
  const pairs = pairsOf(text)

  return (other) => {
    const otherText = plainText(other)
    // Equal texts score 1 even when they are too short to have a pair.
    if (otherText === text) return 1

    const otherPairs = pairsOf(otherText)
    const shared = common(otherPairs, pairs).length
    return shared === 0 ? 0 : shared / (pairs.size + otherPairs.size - shared)
  }
}

/** Case and spacing do not count. Greek has a second lower-case sigma, for the end of a word. */
export function plainText(text: string): string {
  return text.toLowerCase().replaceAll('ς', 'σ').trim().replace(/\s+/g, ' ')
}

function pairsOf(text: string): Set<string> {
  const pairs = new Set<string>()
  let previous = ''
  for (const character of text) {
    if (previous) pairs.add(previous + character)
    previous = character
  }
  return pairs
}
