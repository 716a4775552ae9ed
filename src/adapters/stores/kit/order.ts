import type { Key } from '../../../ports/index.js'

/** Stands for an end of a column's values, in the bounds of a scan. */
export const LOWEST = Symbol('lowest')
export const HIGHEST = Symbol('highest')

export type Tuple = readonly (Key | typeof LOWEST | typeof HIGHEST)[]

export function compareTuples(a: Tuple, b: Tuple): number {
  for (let index = 0; index < a.length || index < b.length; index++) {
    const left = a[index]
    const right = b[index]
    if (left === right) continue
    if (left === LOWEST || right === HIGHEST) return -1
    if (left === HIGHEST || right === LOWEST) return 1
    if (typeof left === 'string' && typeof right === 'string') return compareText(left, right)
    return Number(left) - Number(right)
  }
  return 0
}

/** By code point, as UTF-8 bytes sort. `<` would put emoji before U+E000 to U+FFFF. */
function compareText(a: string, b: string): number {
  let index = 0
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1)
}
