import { expect } from 'vitest'
import type { Random } from '../../ports/index.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

export const RANDOM_CASES: Cases<Random> = {
  async 'a token has room for 128 bits, and is safe in a URL'(create) {
    const random = await create()
    for (let count = 0; count < 100; count++) expect(random.token()).toMatch(/^[\w-]{22,}$/)
  },

  async 'no token comes twice, even from two sources'(create) {
    const sources = [await create(), await create()]
    const tokens = sources.flatMap((random) => Array.from({ length: 500 }, () => random.token()))
    expect(new Set(tokens).size).toBe(1000)
  },
}

export function randomContract(options: PortContractOptions<Random>): void {
  declareSuite('random', RANDOM_CASES, options)
}
