type Words = ReadonlySet<string>

/** The cosine between a text's words and each other text's. A word that few have weighs more. */
export function wordScores(own: Words, others: readonly Words[]): number[] {
  const textsWith = new Map<string, number>()
  for (const words of others)
    for (const word of words) textsWith.set(word, (textsWith.get(word) ?? 0) + 1)

  const rarity = (word: string) =>
    1 + Math.log((others.length + 1) / ((textsWith.get(word) ?? 0) + 1))
  const weight = (words: Iterable<string>) =>
    [...words].reduce((sum, word) => sum + rarity(word) ** 2, 0)

  const ownWeight = weight(own)
  return others.map((words) => {
    const shared = weight(common(words, own))
    return shared === 0 ? 0 : shared / Math.sqrt(ownWeight * weight(words))
  })
}

export function common(a: Words, b: Words): string[] {
  return [...a].filter((item) => b.has(item))
}
