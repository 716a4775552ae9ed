import { bareTexts, type Entry, indexBy, pair, unpaired } from './entry.js'

type Trait = (entry: Entry, isLine: boolean) => string | number | undefined

/** Pairs siblings that have one text, their labels aside, by what else tells them apart. */
export function pairTwins(lines: readonly Entry[], known: readonly Entry[]): void {
  if (known.length === 0) return
  const present = known.filter(({ item }) => !item.isAbsent)
  const isUntouched =
    lines.length === present.length &&
    lines.every((line, at) => outlineOf(line) === outlineOf(present[at]))

  if (!isUntouched && lines.length + known.length > 2) {
    pairBy(firstPairedChild, lines, known)
    pairBy(childTexts, lines, known)
    if (keepLabels(lines, known)) pairBy(({ item }) => item.texts[0], lines, known)
    // With as many as before, their order says more than a neighbour, which may be what moved.
    if (unpaired(lines).length !== unpaired(present).length) {
      const rivals = unpaired(lines).length < unpaired(present).length ? present : known
      // Being first or last is weaker than a box, where the order would tick an open line.
      const goesByBox = wouldTick(unpaired(lines), unpaired(present))
      pairBy(neighbour(-1, !goesByBox), lines, rivals)
      pairBy(neighbour(1, !goesByBox), lines, rivals)
      if (goesByBox)
        for (const done of [true, false]) pairInOrder(withBox(lines, done), withBox(present, done))
      pairBy(({ item }) => String(item.done), lines, rivals)
    }
  }

  pairInOrder(lines, [...present, ...known.filter(({ item }) => item.isAbsent)])
}

function pairInOrder(lines: readonly Entry[], known: readonly Entry[]): void {
  const rest = unpaired(known)
  for (const [at, line] of unpaired(lines).entries()) if (rest[at]) pair(line, rest[at])
}

function wouldTick(lines: readonly Entry[], known: readonly Entry[]): boolean {
  return lines.some(({ item }, at) => item.done === false && known[at]?.item.done === true)
}

function withBox(entries: readonly Entry[], done: boolean): Entry[] {
  return entries.filter(({ item }) => item.done === done)
}

/** Pairs those that alone have some value of a trait. */
function pairBy(trait: Trait, lines: readonly Entry[], known: readonly Entry[]): void {
  const knownBy = indexBy(unpaired(known), (entry) => [trait(entry, false)])
  for (const [value, [line, twin]] of indexBy(unpaired(lines), (entry) => [trait(entry, true)])) {
    const [found, other] = knownBy.get(value) ?? []
    if (line && found && !twin && !other) pair(line, found)
  }
}

function outlineOf(entry: Entry | undefined): string | undefined {
  return entry && [entry.item.texts[0], childTexts(entry)].join('\n')
}

function childTexts({ children }: Entry): string | undefined {
  return children.map((child) => bareTexts(child)[0]).join('\n') || undefined
}

const firstPairedChild: Trait = (entry, isLine) =>
  isLine ? entry.children.find(({ partner }) => partner)?.partner?.parent?.index : entry.index

function neighbour(step: -1 | 1, countsEnds: boolean): Trait {
  return ({ parent, rank }, isLine) => {
    const next = parent?.children[rank + step]
    if (!next) return countsEnds ? 'none' : undefined
    return isLine ? next.partner?.index : next.index
  }
}

/** After a renumbering, a twin may bear the label that another had. */
function keepLabels(lines: readonly Entry[], known: readonly Entry[]): boolean {
  const labels = new Set([...lines, ...known].map(({ label }) => label))
  const siblings = lines[0]?.parent?.children ?? []
  return (
    labels.size > 1 &&
    labels.size <= Math.max(lines.length, known.length) &&
    siblings.every(({ label, partner }) => !partner || partner.label === label)
  )
}
