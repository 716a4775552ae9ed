import assert from 'node:assert/strict'
import { expect } from 'vitest'
import type { Vault } from '../../ports/index.js'
import { type Cases, declareSuite, expectStorable, type PortContractOptions } from './suite.js'

const SECRET = 'correct-horse-battery-staple-1'
const CONTEXT = 'connection help-desk'

async function seal(vault: Vault, secret = SECRET): Promise<string> {
  const sealed = await vault.seal(secret, CONTEXT)
  assert.ok(sealed !== undefined, 'It sealed nothing. Give the suite a vault that has a key')
  return sealed
}

export const VAULT_CASES: Cases<Vault> = {
  async 'a secret comes back exactly, as often as it is opened'(create) {
    const vault = await create()
    for (const secret of [' é계😀."\\\n', 'k'.repeat(4000)]) {
      const sealed = await seal(vault, secret)
      expectStorable(sealed)
      expect(await vault.open(sealed, CONTEXT)).toBe(secret)
      expect(await vault.open(sealed, CONTEXT)).toBe(secret)
    }
  },

  async 'another vault with the same key opens it, as after a restart'(create) {
    const sealed = await seal(await create())
    expect(await (await create()).open(sealed, CONTEXT)).toBe(SECRET)
  },

  async 'the sealed text does not show the secret, plainly or encoded'(create) {
    const sealed = await seal(await create())
    const parts = sealed.split(/[^\w+/-]/)
    const readings = (['base64', 'hex'] as const).flatMap((encoding) =>
      parts.map((part) => Buffer.from(part, encoding).toString()),
    )
    expect([sealed, ...readings].join()).not.toContain(SECRET)
  },

  async 'it opens for no other context'(create) {
    const vault = await create()
    const sealed = await seal(vault)
    for (const context of ['', `${CONTEXT}2`, CONTEXT.toUpperCase()])
      await expect(vault.open(sealed, context), context).resolves.toBeUndefined()
  },

  async 'text that it did not seal gives undefined, and a damaged one no other secret'(create) {
    const vault = await create()
    for (const text of ['', 'a.b.c.d', SECRET])
      await expect(vault.open(text, CONTEXT), text).resolves.toBeUndefined()

    const sealed = await seal(vault)
    const at = sealed.length - 5
    const changed = sealed.slice(0, at) + (sealed[at] === '0' ? '1' : '0') + sealed.slice(at + 1)
    for (const text of [changed, sealed.slice(0, at)])
      await expect(vault.open(text, CONTEXT)).resolves.toBeOneOf([undefined, SECRET])
  },
}

/** Each vault that `create` gives has the same key. */
export function vaultContract(options: PortContractOptions<Vault>): void {
  declareSuite('vault', VAULT_CASES, options)
}
