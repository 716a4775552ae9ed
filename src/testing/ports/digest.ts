import { expect } from 'vitest'
import type { Digest } from '../../ports/index.js'
import { SIZES } from '../store/sizes.js'
import { type Cases, declareSuite, expectStorable, type PortContractOptions } from './suite.js'

const LONG = 'x'.repeat(1_000_000)
const SAMPLES = Array.from({ length: 2000 }, (_, at) => `token ${at}`)

/** The most that the digests can hold, going by the characters seen at each of their places. */
function bitsOf(digests: readonly string[]): number {
  const length = Math.max(...digests.map((digest) => digest.length))
  const choices = Array.from({ length }, (_, at) => new Set(digests.map((one) => one[at])).size)
  return choices.reduce((bits, count) => bits + Math.log2(count), 0)
}

export const DIGEST_CASES: Cases<Digest> = {
  async 'a text has the same digest each time, and from each adapter'(create) {
    const [digest, other] = [await create(), await create()]
    const first = digest.of('token')
    digest.of('another')
    expect([digest.of('token'), other.of('token')]).toEqual([first, first])
  },

  async 'texts that differ at all have different digests'(create) {
    const digest = await create()
    // š has the low byte of a.
    const texts = ['', 'a', 'A', 'a ', 'š', 'é', 'e\u0301', '😀', '😁', 'ab', 'ba']
    texts.push(`${LONG}a`, `${LONG}b`)
    expect(new Set(texts.map((text) => digest.of(text))).size).toBe(texts.length)
  },

  async 'a digest has room for 128 bits'(create) {
    const digest = await create()
    expect(bitsOf(SAMPLES.map((text) => digest.of(text)))).toBeGreaterThanOrEqual(128)
  },

  async 'a digest is a key that a store can hold, however long its text'(create) {
    const digest = await create()
    for (const text of SAMPLES) expectStorable(digest.of(text))
    expect(Buffer.byteLength(digest.of(LONG))).toBeLessThanOrEqual(SIZES.keyBytes)
  },
}

export function digestContract(options: PortContractOptions<Digest>): void {
  declareSuite('digest', DIGEST_CASES, options)
}
