import { describe, expect, test } from 'vitest'

export interface PortContractOptions<Port> {
  readonly name: string
  /** Called for each test. */
  readonly create: () => Port | Promise<Port>
}

/** By their names. A case rejects when the adapter breaks its rule. */
export type Cases<Port> = Readonly<
  Record<
    string,
    (create: () => Port | Promise<Port>, skip: (reason: string) => never) => Promise<void>
  >
>

/** Only a guard against a hang: no case measures time. */
export const TIMEOUT_MS = 120_000

export function declareSuite<Port>(
  port: string,
  cases: Cases<Port>,
  { name, create }: PortContractOptions<Port>,
): void {
  describe(`the ${port} contract on ${name}`, () => {
    for (const [title, check] of Object.entries(cases)) {
      // oxlint-disable-next-line vitest/valid-title -- the case has its own name
      test(title, { timeout: TIMEOUT_MS }, ({ skip }) => check(create, skip))
    }
  })
}

/** For text that pleach puts in a store as it is. */
export function expectStorable(text: string): void {
  const isStorable = text.isWellFormed() && !text.includes('\0')
  expect(isStorable, 'No store holds NUL or a lone surrogate. Encode it as hex or base64').toBe(
    true,
  )
}
