import { readFileSync } from 'node:fs'

export const SNAPSHOT = 'test/project/surface.txt'

const REQUIRED = / \S+ required$/

export function promisedSurface(): string[] {
  return readFileSync(SNAPSHOT, 'utf8').split(/\r?\n/).filter(Boolean)
}

/** What would break a program that was written against `promised`. */
export function breaches(promised: readonly string[], current: readonly string[]): string[] {
  // What is new as a whole may require what it likes.
  const hadOwner = (line: string) =>
    promised.some((old) => old.startsWith(line.replace(REQUIRED, ': ')))

  return [
    ...without(promised, current)
      .filter((line) => !REQUIRED.test(line))
      .map((line) => `"${line}" has disappeared from the public surface. Bring it back.`),
    ...without(current, promised)
      .filter((line) => REQUIRED.test(line) && hadOwner(line))
      .map((line) => `"${line.replace(/ required$/, '')}" has become required. Make it optional.`),
  ]
}

/** What breaks nothing, and is not yet in the snapshot. */
export function additions(promised: readonly string[], current: readonly string[]): string[] {
  return [
    ...without(current, promised).map((line) => `"${line}" is new`),
    ...without(promised, current)
      .filter((line) => REQUIRED.test(line))
      .map(
        (line) => `"${line.replace(/ required$/, '')}" has become optional, which breaks nothing`,
      ),
  ].map((change) => `${change}. To keep it so for ever, run npm run surface.`)
}

function without(lines: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others)
  return lines.filter((line) => !known.has(line))
}
