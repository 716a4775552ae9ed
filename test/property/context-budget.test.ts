import fc from 'fast-check'
import { expect, it } from 'vitest'
import { allPages, contextWorkspace, moreCalls } from '../support/context-calls.js'
import { times } from '../support/fuzz-dice.js'

const PIECES = [
  'word ',
  '\n',
  '\r\n',
  '界',
  '👨‍👩‍👧',
  '\n# Task [1] x',
  '\nMore: brief {}',
  '"',
  '\u2028',
]
const text = fc
  .tuple(fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }), fc.constantFrom(1, 10, 300))
  .map(([pieces, repeats]) => pieces.join('').repeat(repeats))
const texts = fc.array(text, { maxLength: 3 })
const plan = fc.record({ task: text, output: text, above: texts, reports: texts, said: texts })
const budget = fc.oneof(fc.integer({ min: 160, max: 900 }), fc.integer({ min: 160, max: 30_000 }))

/** Each text is between two marks of its own, so that a cut shows. */
async function build({ task, output, above, reports, said }) {
  const w = await contextWorkspace()
  let count = 0
  const marked = (body: string) => `<${count}< ${body} >${count++}>`

  const blocked_by: number[] = []
  for (const report of reports) {
    const blocker = await w.add('Blocker')
    await w.land(blocker, marked(report))
    blocked_by.push(blocker)
  }
  let parent: number | undefined
  for (const body of above) {
    parent = await w.add(marked(body), parent)
    await w.add(marked(body), parent, { note: true })
  }
  const id = await w.add(marked(task), parent, { blocked_by })
  await (await w.take(id)).submit('Done.', { passed: false, output: marked(output) })
  for (const body of said)
    await w.call('topic_message_create', { topic_id: id, content: `M${body}` })
  return { w, id, count }
}

it('keeps every page of a context within any budget, and cuts nothing silently', async () => {
  const holds = fc.asyncProperty(plan, fc.array(budget, { minLength: 4 }), async (one, budgets) => {
    const { w, id, count } = await build(one)
    const whole = (await allPages(w.bot, { id, max_chars: 200_000 })).join('\n\n')
    const headings = (all: string) => all.match(/^(# Task|## (?!Topic)).*/gm)

    for (const max_chars of budgets) {
      const pages = await allPages(w.bot, { id, max_chars }).catch((refusal) => {
        expect(refusal.min_chars).toBeGreaterThan(max_chars)
        expect(refusal.min_chars).toBeLessThan(600)
        return []
      })
      if (pages.length === 0) continue

      const all = pages.join('\n\n')
      expect(Math.max(...pages.map((page) => page.length))).toBeLessThanOrEqual(max_chars)
      expect(all.isWellFormed()).toBe(true)
      expect(headings(all)).toEqual(headings(whole))
      expect(all.match(/^# /gm)).toHaveLength(1)
      expect(moreCalls(all).map(([tool]) => tool)).not.toContain('brief')

      const shown = Array.from({ length: count }, (_, at) => [`<${at}<`, `>${at}>`])
      const cut = shown.filter((marks) => !marks.every((mark) => all.includes(mark)))
      const notices =
        all.match(/^The (first|last) [\d,]+ characters are left out\.\nMore: /gm) ?? []
      expect(notices.length).toBeGreaterThanOrEqual(cut.length)
    }
  })
  await fc.assert(holds, { seed: Number(process.env.PLEACH_FUZZ_SEED ?? 1), numRuns: times(25) })
})
