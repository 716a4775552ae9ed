// Writes plans and reads them back line by line, with none of the product's code.
// An item is known by a made-up word in its title, its name, which no edit takes away.

const NAME = /zq[a-z]{2}k/
const LABEL = /^(T\d+|\d+(?:\.\d+)?)\.? /
const HEADING = /^(#+) (?:\[(.)\] )?(.*)$/
const BULLET = /^( *)([-*+]|\d+\.) (?:\[(.)\] )?(.*)$/
const ANNOTATION = / ?<!-- pleach (.*) -->$/
const WAITS = / \(depends on ([^)]+)\)/

/** The title of items that only their place tells apart. */
export const TWIN = 'Run the checks'

const ENGLISH = [
  'Build Test Review Document Measure Migrate Remove Publish Design Profile Split Secure',
  'billing search login export upload audit mobile admin payment report café session',
  'cache form schema queue endpoint page index worker client layout filter `parser`',
].map((words) => words.split(' '))
const JAPANESE = [
  '請求書の 検索用の 管理者の 決済時の 監査用の 通知先の 利用者の 在庫品の',
  '入力画面を 保存形式を 接続設定を 一覧表示を 権限確認を 変換処理を 履歴情報を 同期機能を',
  '実装する 試験する 文書化する 削除する 移行する 公開する 計測する 分割する',
].map((words) => words.split(' '))

export const STYLES = ['kiro', 'spec-kit', 'openspec', 'by hand']

/** A source of titles and words, none of which it has given before. */
export function newWords(dice) {
  const lists = dice.chance(0.15) ? JAPANESE : ENGLISH
  let count = 0
  const letter = (n) => String.fromCharCode(97 + (n % 26))
  const fresh = (start) => `${start}${letter(Math.floor(++count / 26))}${letter(count)}k`
  return {
    word: () => fresh('wo'),
    title: () => `${lists.map(dice.pick).join(' ')} ${fresh('zq')}`,
  }
}

export function randomPlan(dice, words) {
  const some = (least, most, make) =>
    Array.from({ length: least + dice.below(most - least + 1) }, (_, at) => make(at + 1)).flat()
  const maybe = (odds, ...lines) => (dice.chance(odds) ? lines : [])
  const box = () => (dice.chance(0.25) ? dice.pick(['[x]', '[x]', '[X]']) : '[ ]')
  const twins = (start) => (dice.chance(0.3) ? some(1, 2, () => `${start} ${box()} ${TWIN}`) : [])
  const code = ['```sh', '# not a heading', '- [ ] not a task', '```', '']

  const leaves = []
  function leaf(label, marks = '') {
    const waits = leaves.length > 0 && dice.chance(0.2) ? ` (depends on ${dice.pick(leaves)})` : ''
    leaves.push(label)
    return `${box()} ${label} ${marks}${words.title()}${waits}`
  }

  function handList(indent, bullet, depth) {
    return some(depth === 0 ? 2 : 1, 3, (at) => {
      const start = `${indent}${bullet === '1.' ? `${at}.` : bullet}`
      const inner = `${indent}${bullet === '1.' ? '   ' : '  '}`
      return [
        `${start} ${box()} ${words.title()}`,
        ...maybe(0.2, `${inner}It has a second line.`),
        ...(depth < 2 && dice.chance(0.3) ? handList(inner, bullet, depth + 1) : []),
      ]
    })
  }

  const styles = {
    kiro: () => [
      `# Implementation Plan ${words.title()}`,
      '',
      ...some(2, 4, (top) => [
        `- [ ] ${top}. ${words.title()}`,
        ...some(0, 3, (sub) => [
          `  - ${leaf(`${top}.${sub}`)}`,
          ...maybe(0.5, `    - Mind the ${words.word()}`),
          ...maybe(0.6, '    - _Requirements: 1.1, 2.3_'),
          ...maybe(0.5, ''),
        ]),
        ...twins('  -'),
        '',
      ]),
    ],
    'spec-kit': () => [
      ...maybe(0.3, '---', 'description: "The tasks"', '---', ''),
      `# Tasks: ${words.title()}`,
      '',
      '**Input**: the design documents',
      '',
      ...some(1, 3, (phase) => [
        `## Phase ${phase}: ${words.title()}`,
        '',
        ...maybe(0.5, '**Purpose**: what this part is for', ''),
        ...some(2, 4, () => {
          const label = `T${String(leaves.length + 1).padStart(3, '0')}`
          return `- ${leaf(label, dice.pick(['', '', '[P] ', '[P] [US1] ']))}`
        }),
        ...twins('-'),
        '',
        ...maybe(0.4, '**Checkpoint**: this part works alone', ''),
        ...maybe(0.4, '---', ''),
      ]),
      ...maybe(0.5, '## Notes', '', '- Commit after each task', '', ...code),
    ],
    openspec: () =>
      some(1, 3, (part) => [
        `## ${part}. ${words.title()}`,
        ...maybe(0.5, ''),
        ...some(2, 4, (task) => `- ${leaf(`${part}.${task}`)}`),
        ...twins('-'),
        '',
      ]),
    'by hand'() {
      const bullet = dice.pick(['-', '*', '+', '1.'])
      if (dice.chance(0.3)) return handList('', bullet, 0)
      return [
        `# ${words.title()}`,
        '',
        ...maybe(0.5, 'Some words about it,  ', 'on two lines.', ''),
        ...some(1, 3, () => [
          `## ${words.title()}`,
          '',
          ...handList('', bullet, 0),
          ...twins(bullet),
          '',
          ...maybe(0.3, ...code),
          ...maybe(0.2, '| Who | What |', '|---|---|', '| us | all |', ''),
        ]),
      ]
    },
  }

  const text = `${styles[dice.pick(STYLES)]().join('\n').trimEnd()}${dice.chance(0.85) ? '\n' : ''}`
  const mark = dice.chance(0.15) ? '\ufeff' : ''
  return mark + (dice.chance(0.35) ? text.replaceAll('\n', '\r\n') : text)
}

export const nameIn = (title) => NAME.exec(title)?.[0]
export const labelIn = (title) => LABEL.exec(title)?.[1]

/** A twin is named by its parent and by how many twins come before it there. */
export function nameFor(title, parent, earlier) {
  if (title !== TWIN) return nameIn(title)
  const twins = earlier.filter((one) => one.title === TWIN && one.parent === parent)
  return `twin ${twins.length + 1} of ${parent}`
}

export function linesOf(text) {
  return text.replace(/^\ufeff/, '').split(/\r?\n/)
}

/** The lines, with the byte order mark and line ends of `like`. */
export function textOf(lines, like) {
  const mark = like.startsWith('\ufeff') ? '\ufeff' : ''
  return mark + lines.join(like.includes('\r\n') ? '\r\n' : '\n')
}

/**
 * The named items of a text, in order. An item's own lines run from `at` to `ownEnd`, and those of
 * all under it to `end`. Blank lines after it are in neither.
 */
export function itemsOf(text) {
  const lines = linesOf(text)
  const items = []
  let open = []
  let inFence = false

  for (const [at, line] of lines.entries()) {
    if (line.trim() === '') continue
    const wasInFence = inFence
    if (line.trim().startsWith('```')) inFence = !inFence

    const start = wasInFence ? undefined : startOf(line)
    const depth = start?.depth ?? 10 + line.search(/\S/)
    open = open.filter((one) => one.depth < depth)
    for (const one of open) one.end = at + 1

    const last = open.at(-1)
    if (!start && last?.ownEnd === at && !last.isHeading) last.ownEnd = at + 1
    if (!start) continue

    const parent = last?.name
    const name = nameFor(start.title, parent, items)
    const item = { ...start, name, parent, at, ownEnd: at + 1, end: at + 1 }
    open.push(item)
    if (name) items.push(item)
  }
  return items.map((item) => ({ ...item, blockers: blockersOf(item, items) }))
}

function startOf(line) {
  const json = ANNOTATION.exec(line)?.[1]
  const annotation = json ? JSON.parse(json) : {}
  const bare = line.replace(ANNOTATION, '')

  const heading = HEADING.exec(bare)
  if (heading) {
    const [, mark, box, title] = heading
    return { isHeading: true, depth: mark.length, indent: '', mark, box, title, annotation }
  }
  const bullet = BULLET.exec(bare)
  if (!bullet) return undefined
  const [, indent, mark, box, title] = bullet
  return { isHeading: false, depth: 10 + indent.length, indent, mark, box, title, annotation }
}

/** The first line of an item. */
export function lineOf({ indent, mark, box, title, annotation }) {
  const json = JSON.stringify(annotation)
  const comment = json === '{}' ? '' : ` <!-- pleach ${json} -->`
  return `${indent}${mark} ${box ? `[${box}] ` : ''}${title}${comment}`
}

/** An archived item keeps nothing waiting, so it is left out. */
function blockersOf({ annotation, title }, items) {
  const answersTo = (said) => (one) =>
    [one.annotation.id, labelIn(one.title), one.title].includes(said)
  return (annotation.blocked_by ?? WAITS.exec(title)?.[1].split(', ') ?? [])
    .map((said) => items.filter(answersTo(said)))
    .filter((found) => found.length === 1 && !found[0].annotation.archived)
    .map(([one]) => one.name)
    .sort()
}

export const withoutWaits = (title) => title.replace(WAITS, '')

/** What a text says of each named item, in order. Only a leaf's box says whether it is done. */
export function factsOfText(text) {
  const items = itemsOf(text)
  return items.map(({ name, parent, title, box, annotation, blockers }) => ({
    name,
    parent,
    title,
    done: items.some((one) => one.parent === name) ? undefined : /x/i.test(box ?? ''),
    priority: annotation.priority ?? 2,
    tags: (annotation.tags ?? []).toSorted(),
    hold: annotation.hold ?? '',
    archived: annotation.archived ?? false,
    blockers,
  }))
}
