import { describe, expect, it } from 'vitest'
import { COMMANDS } from '../../src/domain/workspace/index.js'
import { withCallableSteps } from '../../src/domain/workspace/tools/suggestions.js'
import {
  allPages,
  BASE,
  contextWorkspace,
  MERGE,
  moreCalls,
  WORK,
} from '../support/context-calls.js'
import { lines } from '../support/creative-calls.js'
import { callFault, callsIn, DAILY_TOOLS } from '../support/suggested-calls.js'

const headings = (text: string) => text.match(/^#.*/gm)

describe('creative_context', () => {
  it('gives the task, its topic, its ancestors with their notes, and what its blockers reported', async () => {
    const w = await contextWorkspace()
    const root = await w.add('Shop\n\nSell limes.')
    const rules = await w.add('Conventions', root, { note: true })
    const tabs = await w.add('Use tabs\nAlways.', rules, { note: true })
    const schema = await w.add('Schema', root)
    const task = await w.add('Cart\n\nHolds limes.\n\nAnd lemons.', root, { blocked_by: [schema] })
    await w.land(schema, 'The table is called items.')

    expect(await w.context(task)).toBe(
      [
        `# Task [${task}] Cart\n> Holds limes.\n> \n> And lemons.`,
        `## Part of [${root}] Shop\n> Sell limes.`,
        `## Notes of [${root}]\n> - [${rules}] Conventions\n>   - [${tabs}] Use tabs\n>     Always.`,
        `## Comes after [${schema}] Schema\nIt landed as ${MERGE}. Its agent reported:\n> The table is called items.`,
      ].join('\n\n'),
    )

    await w.call('topic_message_create', { topic_id: task, content: 'Mind the tax.' })
    const short = await w.context(task, { short: true })
    expect(short).toContain('> Mind the tax.')
    expect(short).not.toContain('Shop')
  })

  it('follows the blockers of ancestors, and looks into a group that blocks', async () => {
    const w = await contextWorkspace()
    const group = await w.add('Groundwork')
    const [one, two, open] = [
      await w.add('One', group),
      await w.add('Two', await w.add('Inner', group)),
      await w.add('Open'),
    ]
    const phase = await w.add('Features', undefined, { blocked_by: [group, open] })
    const task = await w.add('Cart', phase, { blocked_by: [open] })
    await w.land(two, 'Said by two.')
    await w.update(one, { progress: 1 })

    const text = await w.context(task)
    expect(headings(text)?.slice(2)).toEqual([
      `## Comes after [${open}] Open`,
      `## Comes after [${group}] Groundwork`,
      `### [${one}] One`,
      `### [${two}] Two`,
    ])
    expect(text).toContain('Open\nIt is not done yet.')
    expect(text).toContain('One\nIt is done, with no report.')
    expect(text).toContain('> Said by two.')
  })

  it("keeps the end of a check's output, and says what is left out", async () => {
    const w = await contextWorkspace()
    const task = await w.add('Cart')
    const output = `FIRST\n${'ok\n'.repeat(5000)}1 failed`
    await (await w.take(task)).submit('Done.', { passed: false, output })

    const text = await w.context(task, { max_chars: 1000 })
    expect(text).toMatch(
      /## The check failed\n[^]*> 1 failed\nThe first [\d,]+ characters are left/,
    )
    expect(text).not.toContain('FIRST')
    expect(text.length).toBeGreaterThan(990)
    expect(moreCalls(text)).toEqual([['attempt_show', { id: task, attempt: 1 }]])
  })

  it('tells each later round why the work came back, and only until it is submitted again', async () => {
    const w = await contextWorkspace()
    const task = await w.add('Cart')
    const approve = { id: task, commit: WORK, verdict: 'approve' }
    await (await w.take(task, { review: 'person' })).submit()
    await w.call('attempt_review', {
      ...approve,
      verdict: 'send_back',
      comments: 'Name it better.',
    })
    expect(await w.context(task)).toMatch(/## The review sent[^]*> Name it better\./)

    await (await w.take(task)).submit()
    expect(await w.context(task)).not.toContain('Name it better')

    await w.call('attempt_review', approve)
    await (await w.take(task)).report('conflict', { files: ['a.ts', 'b c.ts'] })
    expect(await w.context(task)).toMatch(/## Conflict[^]*> a\.ts\n> b c\.ts$/)
  })

  it('tells a new attempt where the work of the last one is, and what stopped it', async () => {
    const w = await contextWorkspace()
    const task = await w.add('Cart')
    await (await w.take(task, { rounds: 1 })).submit('Half way.', { passed: false, output: 'Red.' })
    await w.update(task, { hold: '' })
    await w.take(task)

    const text = await w.context(task)
    expect(text).toContain('## An earlier attempt failed\n')
    expect(text).toContain(`on the branch pleach/task-${task}-1-`)
    expect(text).toMatch(/Its agent reported: Half way\.[^]*> Red\./)
  })

  it('suggests only calls that work, and that a client with the short list can make', async () => {
    const w = await contextWorkspace()
    const long = 'word '.repeat(1000)
    const blocker = await w.add('Schema')
    const task = await w.add(`Cart\n${long}`, undefined, { blocked_by: [blocker] })
    await w.add(long, task, { note: true })
    await w.land(blocker, long)
    await w.call('topic_message_create', { topic_id: task, content: long })
    for (const output of ['Red.', long]) {
      await (await w.take(task, { rounds: 1 })).submit(long, { passed: false, output })
      await w.update(task, { hold: '' })
    }

    const pages = await allPages(w.bot, { id: task, max_chars: 2000 })
    const calls = pages.flatMap(moreCalls)
    expect(new Set(calls.map(([tool]) => tool)).size).toBe(5)
    for (const [tool, args] of calls) await w.bot.call(tool, args)

    const offer = { commands: COMMANDS, listed: DAILY_TOOLS }
    const offered = pages.flatMap((page) =>
      callsIn(withCallableSteps(page, 'creative_context', offer)),
    )
    expect(offered.map((call) => callFault(call, DAILY_TOOLS))).toEqual(calls.map(() => undefined))
  })

  it('tells the round after a question its answer', async () => {
    const w = await contextWorkspace()
    const id = await w.add('Cart')
    const { report } = await w.take(id)
    await w.bot.call('question_ask', { id, text: 'Which tax?' })
    await report('worked', { commit: BASE, base: BASE, changed: false })
    await w.call('question_answer', { id, answer: 'None.' })
    expect(await w.context(id, { short: true })).toMatch(
      /^## The answer.*\n>.*Which tax\?[^#]*None\./m,
    )
  })

  it('is the same for a guest whatever is hidden from it', async () => {
    const read = async (hidden: string) => {
      const w = await contextWorkspace()
      const blocker = await w.add(hidden)
      const root = await w.add(`Root\n${hidden}`, undefined, { blocked_by: [blocker] })
      const part = await w.add('Part', root)
      const note = await w.add(hidden, part, { note: true })
      const task = await w.add('Cart', part, { blocked_by: [blocker] })
      await w.land(blocker, hidden)
      const guest = await w.agent('guest', { access: 'no_access' })
      await w.share(part, 'guest', 'write')
      await w.share(note, 'guest', 'no_access')
      await w.call('message_post', { topic_id: task, content: hidden, to: 'bot' })
      await w.refuses('not_found', () => w.context(root, {}, guest))
      return w.context(task, { max_chars: 400 }, guest)
    }
    const text = await read('Secret')
    expect(text).toMatch(/^# Task \[\d+\] Cart\n\n## Part of \[\d+\] Part$/)
    expect(await read('Secret '.repeat(500))).toBe(text)
  })

  it('pages through more blockers than a page holds, and says where it stopped looking', async () => {
    const w = await contextWorkspace()
    const { tree } = await w.importText(`# Wide\n${lines(60, (at) => `- [ ] Chore ${at}`)}`)
    const wide = tree[0].id
    const ids = (await w.get(wide, { level: 2 })).children.map(({ id }) => id)
    const task = await w.add('Last', undefined, { blocked_by: [...ids, wide] })

    const text = (await allPages(w.bot, { id: task })).join('\n')
    expect(text.match(/^## Comes after .* Chore/gm)).toHaveLength(60)
    expect(text).toContain('Only the first 30 Creatives under it were looked at.')
    expect(await w.context(ids[0])).toContain(
      'Only the first 50 Creatives under it were looked at.',
    )
    await w.refuses('invalid', () => w.context(task, { cursor: 'x' }))
  })
})
