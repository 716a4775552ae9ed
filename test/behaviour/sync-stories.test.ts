import { describe, expect, it } from 'vitest'
import { syncTeam } from '../support/sync-team.js'

const list = (...titles: string[]) => `# Shop\n\n${titles.map((one) => `- [ ] ${one}\n`).join('')}`

const SET_UP = 'T001 Set up the repository'
const CART = 'T002 Create Cart model in src/models/cart.py'
const USER = 'T003 Create User model in src/models/user.py'
const RECEIPT = 'T004 Send a receipt by email'
const LABELLED = list(SET_UP, CART, USER, RECEIPT)
const PLAIN = list('Set up the repository', 'Export orders as CSV', 'Write the release notes')

function expectDoubts(answer, count = 1) {
  expect(answer.conflicts.map(({ kind }) => kind)).toEqual(Array(count).fill('doubtful'))
  expect(answer.tree_changes).toEqual([])
  expect(answer.markdown).toBeUndefined()
}

describe('new work in the place of a finished task', () => {
  it.each([
    [LABELLED, RECEIPT, 'T004 Configure structured logging'],
    [LABELLED, USER, 'T003 Create Order model in src/models/order.py'],
    [PLAIN, 'Export orders as CSV', 'Export invoices as CSV'],
  ])('is not ticked, whether or not the file had the tick: %#', async (plan, done, other) => {
    for (const isSynced of [false, true]) {
      const t = await syncTeam(plan)
      await t.update(done, { progress: 1 })
      if (isSynced) {
        await t.sync()
        await t.expectSettled()
      }

      expectDoubts(await t.sync({ markdown: plan.replace(done, other) }))
      expectDoubts(await t.sync())
      await t.sync({ take: 'file' })
      expect(await t.row(other)).toMatchObject({ progress: 0 })
      expect(await t.row(done)).toMatchObject({ progress: 1 })
    }
  })

  it.each([
    [LABELLED, RECEIPT, 'T004 Email each buyer an itemised receipt'],
    [LABELLED, USER, 'T003 Define the User entity'],
    [PLAIN, 'Export orders as CSV', 'Export all orders as CSV files'],
  ])('is told from a rewording, which keeps the tick: %#', async (plan, done, reworded) => {
    const t = await syncTeam(plan)
    const { id } = await t.update(done, { progress: 1 })

    expect(await t.edit(done, reworded)).toMatchObject({ conflicts: [] })
    expect(await t.idOf(reworded)).toBe(id)
    expect(t.text).toContain(`[x] ${reworded}`)
  })

  it('is not taken for a like one whose ticked line went from another place', async () => {
    const t = await syncTeam(
      list('Plan', 'Add the login page', 'Ship').replace('[ ] Add', '[x] Add'),
    )
    expectDoubts(await t.sync({ markdown: list('Plan', 'Ship', 'Test the login page') }))
  })
})

describe('a plan that is generated anew with the same labels', () => {
  it('moves no task to other work', async () => {
    const t = await syncTeam(LABELLED)
    const order = 'T003 Create Order model in src/models/order.py'
    const markdown = list('T001 Choose a host', 'T002 Configure linting', order, 'T004 Limit rates')
    expectDoubts(await t.sync({ markdown }), 4)
  })

  it('keeps a task whose words alone are new, among tasks that are known', async () => {
    const t = await syncTeam(LABELLED)
    const id = await t.idOf(RECEIPT)
    const markdown = list(SET_UP, CART, `${USER} today`, 'T004 Mail the invoice')

    expect(await t.sync({ markdown })).toMatchObject({ conflicts: [], held: [] })
    expect(await t.idOf('T004 Mail the invoice')).toBe(id)
  })
})

describe('a short title under another heading', () => {
  const plan = (cart: string, till: string) =>
    `# Shop\n\n## Cart\n\n- [ ] Build the cart\n${cart}\n## Till\n\n- [ ] Build the till\n${till}`
  const OPEN = '- [ ] Write tests\n'

  it('is not ticked for a finished task of that name', async () => {
    const t = await syncTeam(plan('- [x] Write tests\n', ''))
    expectDoubts(await t.sync({ markdown: plan('', OPEN) }))
  })

  it('is not archived for a pruned task of that name', async () => {
    const t = await syncTeam(plan(OPEN, ''))
    await t.sync({ markdown: plan('', ''), prune: true })
    expectDoubts(await t.sync({ markdown: plan('', OPEN) }))
  })

  it('is the task that was moved there, though it was finished meanwhile', async () => {
    const t = await syncTeam(plan(OPEN, ''))
    await t.update('Write tests', { progress: 1 })
    await t.sync({ markdown: plan('', OPEN) })
    expect(t.text).toBe(plan('', '- [x] Write tests\n'))
  })
})

describe("an annotation's id that another clone gave to another item", () => {
  const ID = ' <!-- pleach {"id":1} -->'

  it.each([
    ['is still there', list('Dig', `Pour${ID}`)],
    ['is gone', list(`Pour${ID}`)],
  ])('moves no task, when the line that had it %s', async (_, markdown) => {
    const t = await syncTeam(list(`Dig${ID}`, 'Pour'))
    expect(await t.sync({ markdown })).toMatchObject({ tree_changes: [], conflicts: [] })
  })

  it('does not bring back a task whose line went earlier', async () => {
    const t = await syncTeam(list(`Dig${ID}`, 'Pour'))
    const id = await t.idOf('Dig')
    await t.sync({ markdown: list('Pour') })
    await t.sync({ markdown: list('Pour', `Paint${ID}`) })
    expect(await t.idOf('Paint')).not.toBe(id)
  })
})

describe('a blocker that a sync wrote by its name', () => {
  it.each([
    ['renumbered', ['T1 Dig', 'T2 Pour', 'T3 Roof'], ['T1 Survey', 'T2 Dig', 'T3 Pour', 'T4 Roof']],
    ['left its number to its waiter', ['T1 Dig', 'T2 Pour', 'T3 Roof'], ['T1 Pour', 'T2 Roof']],
    ['reworded', ['Dig', 'Pour the slab', 'Roof'], ['Dig', 'Pour the whole slab', 'Roof']],
  ])('stays, also for a new clone, when it is %s in the file', async (_, before, after) => {
    const t = await syncTeam(list(...before))
    const blocker = await t.idOf(before[1])
    await t.update(before[2], { blocked_by: blocker })
    await t.sync()
    await t.expectSettled()

    const [pour, roof] = after.slice(-2)
    const markdown = list(...after.with(-1, roof + / <!--.*/.exec(t.text)[0]))
    const name = /^T\d/.exec(pour)?.[0] ?? pour
    expect((await t.sync({ markdown })).markdown).toContain(`{"blocked_by":["${name}"]}`)
    // As if that answer was never saved.
    expect(await t.sync({ markdown })).toMatchObject({ conflicts: [] })

    expect(await t.row(roof)).toMatchObject({ blocked_by: `[${blocker}]` })
    const clone = await syncTeam(t.text)
    expect(await clone.row(roof)).toMatchObject({ blocked_by: `[${await clone.idOf(pour)}]` })
  })
})

it('holds a line of an old branch after it is edited, and adds one that is new there', async () => {
  const t = await syncTeam(PLAIN)
  const old = `${PLAIN}- [ ] Take orders by fax\n`
  await t.sync({ markdown: old, since: old })

  for (const words of ['by fax too', 'by telex']) {
    const answer = await t.sync({ markdown: old.replace('by fax', words) })
    expect(answer).toMatchObject({ tree_changes: [], held: [{ kind: 'behind' }] })
  }
  const answer = await t.sync({ markdown: `${t.text}- [ ] Print labels\n` })
  expect(answer).toMatchObject({ tree_changes: [{ title: 'Print labels' }], held: [{}] })
})

it.each([
  ['x  ', '  '],
  ['xx', ' xx'],
])('ticks no open twin when the boxes %j become %j', async (before, after) => {
  const twins = (boxes: string) => Array.from(boxes, (box) => `- [${box}] Review\n`).join('')
  const t = await syncTeam(`# Shop\n\n${twins(before)}`)
  await t.sync({ markdown: `# Shop\n\n${twins(after)}` })
  expect(t.text).toBe(`# Shop\n\n${twins(after)}`)
})

it('keeps a task that is commented out, and knows it again', async () => {
  const t = await syncTeam(PLAIN)
  const before = await t.row('Export orders as CSV')
  await t.edit('- [ ] Export orders as CSV', '<!-- - [ ] Export orders as CSV -->')
  await t.sync({ markdown: `${PLAIN}- [ ] Ship\n` })
  expect(await t.row('Export orders as CSV')).toMatchObject({ id: before.id, note: before.note })
})

it('reports a new link as added, on either side', async () => {
  const t = await syncTeam(list('Dig', 'Sprint'))
  const link = { origin_id: await t.idOf('Dig'), parent_id: await t.idOf('Sprint') }
  await t.call('creative_create_service', link)
  expect((await t.sync()).file_changes).toMatchObject([{ title: 'Dig', to: 'Dig' }])

  const other = await syncTeam(list('Dig', 'Sprint'))
  const answer = await other.sync({ markdown: t.text })
  expect(answer.tree_changes).toMatchObject([{ title: 'Dig', to: 'Dig' }])
})

describe.each([
  ['after its last words', 'Dig a long\n      trench <!-- pleach {"priority":0} -->'],
  ['onto a line of its own', 'Dig a long\n      trench\n      <!-- pleach {"priority":0} -->'],
  ['below one line', 'Dig a long\n  <!-- pleach {"priority":0} -->'],
])('an annotation that a formatter wrapped %s', (_, item) => {
  const TITLE = 'Dig a long'
  const plan = list(item, 'Pour')

  it('is read, and is changed where it stands', async () => {
    const t = await syncTeam(plan)
    expect(await t.row(TITLE)).toMatchObject({ priority: 0 })
    expect(JSON.stringify(await t.rows())).not.toContain('pleach')

    await t.update(TITLE, { progress: 1, priority: 1 })
    await t.sync()
    expect(t.text).toBe(plan.replace('[ ]', '[x]').replace(':0', ':1'))

    await t.update(TITLE, { priority: 2 })
    await t.sync()
    expect(t.text).toBe(plan.replace('[ ]', '[x]').replace(/\s+<!--.*/, ''))
    await t.expectSettled()
  })

  it('stays when the text is written anew', async () => {
    const t = await syncTeam(plan)
    await t.update(TITLE, { description: 'Dig\n\nBy hand.' })
    await t.sync()
    expect(t.text).toContain('- [ ] Dig <!-- pleach {"priority":0} -->\n')
    await t.expectSettled()
  })
})
