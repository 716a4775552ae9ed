import { beforeAll, describe, expect, test } from 'vitest'
import * as z from 'zod'
import { actors, isGuest } from '../../src/domain/access/index.js'
import { defineCommand, field } from '../../src/domain/core/index.js'
import { messages } from '../../src/domain/topics/index.js'
import { creatives } from '../../src/domain/tree/index.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { faultsOf } from '../support/growth-faults.js'
import { measureGrowth, SIZE } from '../support/growth.js'

/** No use of a workspace adds to these for long. */
const FIXED_TABLES = ['migrations', 'modules', 'pending_events']

const commands = COMMANDS.filter(({ name }) => name.match(process.env.PLEACH_GROWTH ?? ''))

const everyone = (_, { tx }) => actors.find(tx, { index: 'id' })
const nothing = async () => ({})
const digits = z.string().regex(/^\d+$/)
const growsWith = (extent, more) => [{ with: extent, why: 'It has to.', ...more }]

/** Commands that the rest of this test knows nothing about, and what it has to say of them. */
const FAULTY = [
  { fault: 'reads a whole table', run: everyone, report: /more rows \(find actors.id\)/ },
  {
    fault: 'counts a whole table',
    run: (_, { tx }) => actors.count(tx, { index: 'id' }),
    report: /more rows \(total actors.id\)/,
  },
  {
    fault: 'makes a call for each row',
    run: async (_, { tx }) => {
      for (let id = 1; await actors.getOne(tx, id);) id++
    },
    report: /more calls \(get actors.id\)/,
  },
  {
    fault: 'has the store pass over rows',
    run: (_, { tx }) =>
      messages.search(tx, { words: ['needle'], where: { author_id: [-1] }, limit: 1 }),
    report: /more rows \(search messages.text\)/,
  },
  {
    fault: 'grows for a guest alone',
    run: (_, scope) => (isGuest(scope.actor) ? everyone(_, scope) : nothing()),
    report: /`grows`.\nguest, small project/,
  },
  {
    fault: 'grows with one choice',
    input: { shade: z.enum(['light', 'dark']).optional() },
    run: ({ shade }, scope) => (shade === 'dark' ? everyone({}, scope) : nothing()),
    report: /owner, small project, {"shade":"dark"}/,
  },
  {
    fault: 'cannot be called',
    input: { code: digits },
    report: /never called \w+ with success: .*growth-calls.ts/,
  },
  {
    fault: 'refuses one filter',
    input: { code: digits.optional() },
    report: /never called \w+ with code with success/,
  },
  {
    fault: 'declares what it does not do',
    grows: growsWith('workspace'),
    report: /Remove its `grows`/,
  },
  {
    fault: 'declares too little',
    grows: growsWith('target'),
    run: everyone,
    report: /asks more of a larger store/,
  },
  {
    fault: 'declares another table',
    grows: growsWith('workspace', { in: ['runs'] }),
    run: everyone,
    report: /find actors.id[^]*Remove its `grows`/,
  },
  {
    fault: 'declares too much',
    grows: growsWith('workspace'),
    input: { id: field.id('The parent') },
    run: ({ id }, { tx }) => creatives.find(tx, { index: 'parent', equal: [id] }),
    report: /does not grow with the workspace/,
  },
].map(({ fault, report, run = nothing, input = {}, grows }, index) => ({
  fault,
  report,
  command: defineCommand({
    name: `faulty_${index}`,
    description: 'Be at fault.',
    grows,
    input,
    kind: 'read',
    run: async (args, scope) => ({ found: Boolean(await run(args, scope)) }),
  }),
}))

let measured

beforeAll(async () => {
  measured = await measureGrowth(
    commands,
    FAULTY.map(({ command }) => command),
  )
}, 600_000)

test('the larger workspace has more in every table', () => {
  const small = measured.addedRows.filter(([, added]) => added < SIZE).map(([table]) => table)
  expect(small.sort(), 'Fill a new table in test/support/growth-workspace.ts').toEqual(FIXED_TABLES)
})

describe('asks no more of a larger store than it declares', () => {
  test.each(commands.map((command) => [command.name, command]))('%s', (_, command) => {
    expect(faultsOf(command, measured.calls).join('\n')).toBe('')
  })
})

test.each(FAULTY)('a command is found out that $fault', ({ command, report }) => {
  expect(faultsOf(command, measured.calls).join('\n')).toMatch(report)
})
