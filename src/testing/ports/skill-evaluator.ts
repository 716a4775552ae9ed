import { expect } from 'vitest'
import type { SkillEvaluator, SkillSummary, Verdict } from '../../ports/index.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

type Version = Parameters<SkillEvaluator['evaluate']>[0]

/** What passes is the evaluator's own choice, so its author gives an example of each. */
export interface SkillEvaluatorHarness {
  readonly evaluator: SkillEvaluator
  readonly passing: Version
  readonly failing: Version
}

const INVENTORY: readonly SkillSummary[] = [
  { name: 'water-plants', description: 'Waters the plants' },
  { name: 'feed-fish', description: 'Feeds the fish', disableModelInvocation: true },
]

async function expectVerdict(evaluation: Promise<Verdict>): Promise<Verdict> {
  await expect(evaluation, 'A version that fails gets a verdict too').resolves.toBeDefined()

  const verdict = await evaluation
  expect(verdict.passed).toBeTypeOf('boolean')
  expect(verdict.findings).toBeInstanceOf(Array)
  for (const finding of verdict.findings) expect(finding).toMatch(/\S/)
  if (!verdict.passed) expect(verdict.findings, 'A failure says why').not.toEqual([])
  return verdict
}

export const SKILL_EVALUATOR_CASES: Cases<SkillEvaluatorHarness> = {
  async 'a sound version passes, with or without other skills'(create) {
    const { evaluator, passing } = await create()
    for (const inventory of [[], INVENTORY])
      expect((await expectVerdict(evaluator.evaluate(passing, inventory))).passed).toBe(true)
  },

  async 'an unfit version fails, with the reason'(create) {
    const { evaluator, failing } = await create()
    expect((await expectVerdict(evaluator.evaluate(failing, INVENTORY))).passed).toBe(false)
  },

  async 'versions that are judged together each get their own verdict'(create) {
    const { evaluator, passing, failing } = await create()
    const verdicts = await Promise.all(
      [failing, passing].map((version) => expectVerdict(evaluator.evaluate(version, INVENTORY))),
    )
    expect(verdicts.map(({ passed }) => passed)).toEqual([false, true])
  },

  async 'any text gets a verdict'(create) {
    const { evaluator, passing } = await create()
    for (const body of ['', '---\n{{ "é" \\ ( 😀', 'A long line.\n'.repeat(5000)])
      await expectVerdict(evaluator.evaluate({ ...passing, body }, INVENTORY))
  },

  async 'it changes neither the version nor the inventory'(create) {
    const { evaluator, passing } = await create()
    const [version, inventory] = [structuredClone(passing), structuredClone(INVENTORY)]
    await evaluator.evaluate(version, inventory)
    expect([version, inventory]).toEqual([passing, INVENTORY])
  },
}

export function skillEvaluatorContract(options: PortContractOptions<SkillEvaluatorHarness>): void {
  declareSuite('skill evaluator', SKILL_EVALUATOR_CASES, options)
}
