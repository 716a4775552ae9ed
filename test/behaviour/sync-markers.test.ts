import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { markdownIt } from '../../src/adapters/services/markdown/index.js'
import { fingerprint } from '../../src/domain/core/index.js'
import { readPlanFile } from '../../src/domain/planning/index.js'
import { resolveMarkers } from '../../src/domain/sync/markers/resolve-markers.js'
import { asKnown, readItem } from '../../src/domain/sync/match/match.js'
import { commit, git, init, read, write } from '../support/git-project.js'

const STYLES = [['--no-diff3'], ['--diff3'], ['--zdiff3']]
const clock = { now: () => 0, sleep: () => Promise.resolve() }
const reader = (text: string) =>
  readPlanFile({ markdown: markdownIt, clock }, text, { allTasks: false, inOrder: false })

const BASE = `# Shop

- [ ] T1 Draw the cart
- [ ] T2 Count the stock
- [ ] T3 Print receipts

## Later

- [ ] Hire a cook
- [ ] Paint the door
`

type Edit = (text: string) => string
const swap =
  (from: string, to: string): Edit =>
  (text) =>
    text.replace(from, to)
const tick = (start: string) => swap(`[ ] ${start}`, `[x] ${start}`)
const after = (end: string, lines: string) => swap(`${end}\n`, `${end}\n${lines}\n`)
const all =
  (...edits: Edit[]): Edit =>
  (text) =>
    edits.reduce((edited, edit) => edit(edited), text)

function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'pleach-markers-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** What git makes of two versions, in each style, and with either as ours. */
function conflicts(base: string, a: string, b: string) {
  const cwd = scratch()
  return STYLES.flatMap((style) =>
    [
      [a, b],
      [b, a],
    ].map(([ours = '', theirs = '']) => {
      write(cwd, { ours, base, theirs })
      const args = ['merge-file', '-p', ...style, 'ours', 'base', 'theirs']
      const text = spawnSync('git', args, { cwd, encoding: 'utf8' }).stdout
      expect(text).toContain('<<<<<<<')
      return { text, ours }
    }),
  )
}

/** The resolved text or the refusal, for a tie that first saw `BASE` and last `synced`. */
async function resolve(text: string, synced: string, ancestor?: string): Promise<string> {
  const first = (await reader(BASE)).items.map(({ values }) => values.text)
  const known = (await reader(synced)).items.map(readItem).map((item) => {
    const earlier = first.filter(
      (one) => one !== item.text && one.startsWith(item.text.slice(0, 3)),
    )
    return { ...asKnown(item), earlier: earlier.map((one) => fingerprint(one)) }
  })
  return resolveMarkers(text, { read: reader, known: () => known, ancestor }).catch(
    (error: Error) => error.message.replace(/\d+/g, 'N').split(',', 1)[0] ?? '',
  )
}

/** All that comes of a conflict, whatever git wrote and whatever is known beside it. */
async function outcomes(base: string, a: string, b: string): Promise<string[]> {
  const found = new Set<string>()
  for (const { text, ours } of conflicts(base, a, b))
    for (const [synced, ancestor] of [[base], [ours], [ours, base]] as const)
      found.add(await resolve(text, synced, ancestor))
  return [...found]
}

const REFUSED = 'Git left a conflict at lines N to N'

describe("git's conflicts are resolved where", () => {
  const LOGO = '- [ ] T4 Choose a logo'
  const WOOD = '- [ ] T4 Order wood'
  const DETAILS = '\n  - Ask for a price\n  - _Requirements: 1.1_'
  const PHASE = '\n## Opening\n\n- [ ] Invite the street'

  it.each<[string, Edit, Edit, Edit]>([
    ['neighbours were ticked', tick('T1'), tick('T2'), all(tick('T1'), tick('T2'))],
    [
      'one ticked and the other added a neighbour',
      tick('T3'),
      after('receipts', LOGO),
      all(tick('T3'), after('receipts', LOGO)),
    ],
    [
      'both ticked, and added under one label',
      all(tick('T2'), after('receipts', WOOD)),
      all(tick('T3'), after('receipts', LOGO)),
      all(tick('T2'), tick('T3'), after('receipts', `${LOGO}\n${WOOD}`)),
    ],
    [
      'both added items that end in the same bullets',
      after('receipts', WOOD + DETAILS),
      after('receipts', LOGO + DETAILS),
      after('receipts', `${LOGO}${DETAILS}\n${WOOD}${DETAILS}`),
    ],
    [
      'both added one item, and one of them another',
      after('receipts', LOGO),
      after('receipts', `${LOGO}\n- [ ] T5 Order wood`),
      after('receipts', `${LOGO}\n- [ ] T5 Order wood`),
    ],
    [
      'one added a subtask and the other a sibling',
      after('receipts', '  - [ ] Wind the roll'),
      after('receipts', LOGO),
      after('receipts', `  - [ ] Wind the roll\n${LOGO}`),
    ],
    [
      'one added a section and the other a task before it',
      after('door', PHASE),
      after('door', '- [ ] Wash up'),
      after('door', `- [ ] Wash up\n${PHASE}`),
    ],
    [
      'both added a first item',
      after('Later\n', '- [ ] Wash up'),
      after('Later\n', '- [ ] Buy chairs'),
      after('Later\n', '- [ ] Buy chairs\n- [ ] Wash up'),
    ],
  ])('%s', async (_, a, b, both) => {
    for (const saved of [all(), (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`])
      expect(await outcomes(saved(BASE), saved(a(BASE)), saved(b(BASE)))).toEqual([
        saved(both(BASE)),
      ])
  })

  it('both added a task with like words, once it is known where they began', async () => {
    const [login, logout] = ['- [ ] Test the shop login', '- [ ] Test the shop logout']
    for (const { text, ours } of conflicts(BASE, `${BASE}${login}\n`, `${BASE}${logout}\n`))
      expect(await resolve(text, ours, BASE)).toBe(`${BASE}${login}\n${logout}\n`)
  })

  it.each(['merge', 'rebase', 'stash'])('git %s left them', async (how) => {
    const folder = init(scratch(), { 'tasks.md': BASE })
    const mine = { 'tasks.md': tick('T1')(BASE) }
    git(folder, 'switch', '-qc', 'other')
    commit(folder, { 'tasks.md': tick('T2')(BASE) })
    git(folder, 'switch', '-q', 'main')
    if (how === 'stash') {
      write(folder, mine)
      git(folder, 'stash')
      git(folder, 'merge', 'other')
    } else commit(folder, mine)

    expect(() => git(folder, how, how === 'stash' ? 'pop' : 'other')).toThrow()
    expect(await resolve(read(folder, 'tasks.md'), BASE)).toBe(all(tick('T1'), tick('T2'))(BASE))
  })
})

describe("git's conflicts are refused by line where", () => {
  const STOCK = '- [ ] T2 Count the stock\n'

  it.each<[string, Edit, Edit]>([
    ['a ticked task was reworded', tick('Hire'), swap('a cook', 'a good cook')],
    ['its neighbour was reworded', tick('Hire'), swap('the door', 'the door green')],
    ['it kept only its label', tick('T1'), swap('Count the stock', 'Weigh flour')],
    ['both reworded', swap('Print receipts', 'Mail bills'), swap('receipts', 'labels')],
    ['a ticked task was deleted', tick('T2'), swap(STOCK, '')],
    ['a ticked task was moved', tick('T2'), all(swap(STOCK, ''), (text) => text + STOCK)],
    ['two changed places', tick('T2'), all(swap(STOCK, ''), after('receipts', STOCK.trim()))],
    ['a ticked task was nested', tick('T2'), swap(STOCK, `  ${STOCK}`)],
    ['one set a priority', tick('T2'), swap('stock', 'stock <!-- pleach {"priority":1} -->')],
  ])('%s', async (_, a, b) => {
    expect(await outcomes(BASE, a(BASE), b(BASE))).toEqual([REFUSED])
  })

  it('one of several cannot be resolved, and only that one is named', async () => {
    const text = `<<<<<<< a\n- [x] Cut\n=======\n- [ ] Cut\n>>>>>>> b\n- [ ] Glue\n<<<<<<< a\n- [x] Paint the door\n=======\n- [ ] Paint the red door\n>>>>>>> b\n`
    await expect(resolveMarkers(text, { read: reader, known: () => [] })).rejects.toThrow(
      /^Git left a conflict at lines 7 to 11, where/,
    )
  })

  it.each(['<<<<<<< HEAD', '>>>>>>> other'])('only %s is left', async (marker) => {
    expect(await resolve(`${BASE}${marker}\n`, BASE)).toBe(
      "Line N is one of git's conflict markers",
    )
  })
})

describe('markers in a block of code', () => {
  const EXAMPLE = `${BASE}\n\`\`\`\n<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n\`\`\`\n`

  it('are text, also beside a real conflict', async () => {
    expect(await resolve(EXAMPLE, '')).toBe(EXAMPLE)
    expect(await outcomes(EXAMPLE, tick('T1')(EXAMPLE), tick('T2')(EXAMPLE))).toEqual([
      all(tick('T1'), tick('T2'))(EXAMPLE),
    ])
  })

  it('are refused if git has just put them there', async () => {
    expect(await resolve(EXAMPLE, BASE, `${BASE}\n\`\`\`\nnone\n\`\`\`\n`)).toBe(REFUSED)
  })
})
