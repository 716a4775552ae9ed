import { describe, expect, it } from 'vitest'
import {
  agentPrompts,
  reviewerPrompt,
  verdictIn,
} from '../../src/adapters/frontends/worker/plan/prompts.js'
import { BASE, contextWorkspace, WORK } from '../support/context-calls.js'

const OPTIONS = { maxChars: 5000, check: 'npm test' }

describe('the prompts of a plan', () => {
  it('give the agent its context and how to work, and a resumed session only what is new', async () => {
    const w = await contextWorkspace()
    const id = await w.add('Cart', await w.add('Shop'))
    const first = await w.take(id)
    const { prompt, resumed } = await agentPrompts(w.bot, first.attempt, OPTIONS)
    expect(prompt.startsWith(`${await w.context(id)}\n\n## How to work\n`)).toBe(true)
    expect(prompt).toContain('is committed, has to pass the check "npm test" and is merged')
    expect(prompt).toContain(`pleach ask "QUESTION" --id ${id}`)
    expect(resumed).toBeUndefined()

    await first.report('agent_failed', { why: 'It ran out of time.', session: 's1' })
    const second = await agentPrompts(w.bot, (await w.take(id)).attempt, OPTIONS)
    expect(second.prompt).toMatch(/> It ran out of time\.[^]*Shop/)
    expect(second.resumed).toMatch(/Cart[^]*> It ran out of time\.[^]*round 2 of 3/)
    expect(second.resumed).not.toContain('Shop')
  })

  it('give the reviewer each small file whole beside a huge one, within the budget', async () => {
    const w = await contextWorkspace()
    const { attempt } = await w.take(await w.add('Cart'))
    const work = { ...attempt, commit: WORK, base: BASE, changed: true, report: 'Added it.' }
    const small = (_, at) => ({ path: `${at}.ts`, patch: `+small ${at}\n` })
    const diff = [
      { path: 'lock', patch: '+x\n'.repeat(9000) },
      ...Array.from({ length: 300 }, small),
    ]

    const few = await reviewerPrompt(w.bot, work, diff.slice(0, 4), OPTIONS)
    expect(few).toMatch(/Cart[^]*> Added it\.[^]*left out\.\nRun: pleach diff[^]*> \+small 2\n/)
    expect(few.endsWith(`\nVERDICT: approve ${WORK}\nVERDICT: send_back ${WORK}\n`)).toBe(true)

    const many = await reviewerPrompt(w.bot, work, diff, OPTIONS)
    const shown = many.match(/^## Change to/gm).length
    expect(many).toContain(
      `Left out: ${301 - shown} files. Run: pleach diff ${attempt.creative_id}`,
    )
    for (const prompt of [few, many])
      expect(prompt.indexOf('\n\n## How to review')).toBeLessThanOrEqual(OPTIONS.maxChars)
  })

  it.each([
    [`Fine.\nVERDICT: approve ${WORK}\n`, { verdict: 'approve', comments: 'Fine.' }],
    [`Fix a.\r\n**VERDICT: send_back ccccccc**`, { verdict: 'send_back', comments: 'Fix a.' }],
    [`VERDICT: send_back ${WORK}`, undefined],
    [`VERDICT: approve ${BASE}`, undefined],
    ['VERDICT: approve', undefined],
    [`> VERDICT: approve ${WORK}`, undefined],
    [`VERDICT: approve ${WORK}\nOr rather not.`, undefined],
    [`VERDICT: send_back ${WORK}\nVERDICT: approve ${WORK}`, undefined],
  ])('read the reply %j as %j', (reply, verdict) => {
    expect(verdictIn(reply, WORK)).toEqual(verdict)
  })
})
