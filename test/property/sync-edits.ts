// Random edits of a plan's text, and of its tree. Each gives the names of the items that it is
// about, and a way to carry it out; or nothing, where the chosen item does not allow it.
import {
  itemsOf,
  labelIn,
  lineOf,
  linesOf,
  nameIn,
  textOf,
  TWIN,
  withoutWaits,
} from './sync-text.js'

export const OF_VALUES = [
  'tick',
  'reword',
  'priority',
  'tags',
  'hold',
  'archive',
  'block',
  'unblock',
]
export const OF_PLACES = ['add', 'move', 'nest']
/** Those that reach the other side without being asked twice. */
export const PLAIN = [...OF_VALUES, ...OF_PLACES, 'tick', 'reword', 'add', 'renumber']
export const ANY = [...PLAIN, 'untick', 'delete', 'replace', 'stray']

export const reworded = (title, word) => title.replace(nameIn(title), (name) => `${word} ${name}`)

/** What both kinds of edit ask about the items. */
function survey(items) {
  const under = (item) =>
    items.filter((one) => one.parent === item.name).flatMap((one) => [one, ...under(one)])
  const isLeaf = (item) => under(item).length === 0
  const isTask = (item) => item.box !== undefined && !item.annotation.archived
  const isFree = (item) => item.title !== TWIN && !item.annotation.archived
  const waiting = (item) =>
    items.filter((one) => one.blockers.includes(item.name)).map(({ name }) => name)
  return {
    isLeaf,
    isFree,
    waiting,
    family: (item) => [item, ...under(item)].map(({ name }) => name),
    isLeafTask: (item) => isLeaf(item) && isTask(item),
    isListed: (item) => !item.isHeading && isFree(item),
    /** Blockers stay among leaves and point to older names, so that none makes a cycle. */
    mayBlock: (item, other) =>
      [item, other].every((one) => isLeaf(one) && isTask(one) && isFree(one)) &&
      other.name < item.name &&
      !item.blockers.includes(other.name),
    mayAdopt: (item) => isFree(item) && item.blockers.length + waiting(item).length === 0,
  }
}

const isTicked = (item) => /x/i.test(item.box ?? '')
const toggled = (tags = [], tag) =>
  tags.includes(tag) ? tags.filter((one) => one !== tag) : [...tags, tag]

/** In Markdown, a list that starts with another number than 1 cannot follow a line of text. */
function startingAtOne(lines) {
  const items = itemsOf(lines.join('\n'))
  const changed = [...lines]
  for (const item of items) {
    const isFirst = items.find(({ parent }) => parent === item.parent) === item
    if (isFirst && /^\d/.test(item.mark)) changed[item.at] = lineOf({ ...item, mark: '1.' })
  }
  return changed
}

/** `text` is the new text. */
export function fileEdit(kind, { dice, words }, text) {
  const lines = linesOf(text)
  const items = itemsOf(text)
  if (items.length === 0) return undefined
  const [item, other] = [dice.pick(items), dice.pick(items)]
  const { isFree, isLeafTask, isListed, family, waiting, mayBlock, mayAdopt } = survey(items)

  const edit = (names, changed) => ({ names, text: textOf(startingAtOne(changed), text) })
  const set = (change, ...also) =>
    edit([item.name, ...also], lines.with(item.at, lineOf({ ...item, ...change })))
  const annotate = (change, ...also) =>
    isFree(item) && set({ annotation: { ...item.annotation, ...change } }, ...also)

  function moveTo(at, indent) {
    if (family(item).includes(other.name)) return undefined
    const block = lines
      .slice(item.at, item.end)
      .map((line) => line && indent + line.slice(item.indent.length))
    const moved = lines.flatMap((line, n) => [
      ...(n === at ? block : []),
      ...(n >= item.at && n < item.end ? [] : [line]),
    ])
    if (at === lines.length) moved.push(...block)
    return edit([...family(item), other.name, item.parent], moved)
  }

  function waitFor(blockers) {
    const said = blockers.map((name) => items.find((one) => one.name === name).title)
    const labels = said.map(labelIn)
    const names = [...item.blockers, ...blockers]
    if (item.annotation.blocked_by || labels.includes(undefined))
      return annotate({ blocked_by: said.map((title, at) => labels[at] ?? title) }, ...names)
    const waits = blockers.length > 0 ? ` (depends on ${labels.join(', ')})` : ''
    return set({ title: reworded(withoutWaits(item.title), words.word()) + waits }, ...names)
  }

  /** Each label like this item's, from it on, goes up by one, also where a blocker names it. */
  function renumbered() {
    const parts = (label) => /^(.*?)(\d+)$/.exec(label).slice(1)
    const [stem, from] = parts(labelIn(item.title))
    const next = (label) => {
      const [own, number] = parts(label)
      if (own !== stem || Number(number) < Number(from)) return label
      return stem + String(Number(number) + 1).padStart(number.length, '0')
    }
    const isLabel = (said) => labelIn(`${said} `) === said
    const changed = [...lines]
    for (const one of items) {
      const title = one.title
        .replace(/^(T\d+|\d+(\.\d+)?)/, (label) => next(label))
        .replace(/(?<=depends on )[^)]+/, (said) => said.split(', ').map(next).join(', '))
      const blocked_by = one.annotation.blocked_by?.map((said) =>
        isLabel(said) ? next(said) : said,
      )
      changed[one.at] = lineOf({ ...one, title, annotation: { ...one.annotation, blocked_by } })
    }
    const names = items.filter(({ at }) => changed[at] !== lines[at]).map(({ name }) => name)
    return { names, changed }
  }

  const newLine = (label) => {
    const title = label ? `${label} ${words.title()}` : words.title()
    return lineOf({ ...item, box: ' ', title, annotation: {} })
  }
  const label = labelIn(item.title)

  const edits = {
    tick: () => isLeafTask(item) && !isTicked(item) && set({ box: 'x' }),
    untick: () => isLeafTask(item) && isTicked(item) && set({ box: ' ' }),
    reword() {
      if (!isFree(item)) return undefined
      const title = reworded(item.title, words.word())
      const changed = lines.map((line) => line.replaceAll(item.title, () => title))
      return edit([item.name, ...waiting(item)], changed)
    },
    renumber() {
      if (!label) return undefined
      const { names, changed } = renumbered()
      // Often it is to make room for a task, which then has the label that another had.
      const makesRoom = isListed(item) && dice.chance(0.5)
      return edit(names, makesRoom ? changed.toSpliced(item.at, 0, newLine(label)) : changed)
    },
    priority: () => annotate({ priority: dice.pick([0, 1, 3, 4]) }),
    tags: () => annotate({ tags: toggled(item.annotation.tags, dice.pick(['ui', 'bug', 'docs'])) }),
    hold: () =>
      isLeafTask(item) &&
      !isTicked(item) &&
      annotate({ hold: item.annotation.hold ? undefined : `Until ${words.word()}` }),
    archive: () => isLeafTask(item) && annotate({ archived: true }, item.parent, ...waiting(item)),
    block: () => mayBlock(item, other) && waitFor([...item.blockers, other.name]),
    unblock: () => isFree(item) && item.blockers.length > 0 && waitFor(item.blockers.slice(1)),
    add: () =>
      isListed(item) && edit([], lines.toSpliced(dice.pick([item.at, item.end]), 0, newLine())),
    move() {
      if (isListed(item) && isListed(other))
        return moveTo(dice.pick([other.at, other.end]), other.indent)
      const areSections = item.isHeading && other.isHeading && item.depth === other.depth
      if (!areSections || other.at >= item.at) return undefined
      const section = [...lines.slice(item.at, item.end), '']
      const rest = lines.toSpliced(item.at, item.end - item.at)
      return edit([...family(item), other.name], rest.toSpliced(other.at, 0, ...section))
    },
    nest() {
      if (!isListed(item) || !isListed(other) || !mayAdopt(other)) return undefined
      return moveTo(other.end, other.indent + ' '.repeat(other.mark.length + 1))
    },
    delete: () =>
      isListed(item) &&
      family(item).every((name) => waiting({ name }).length === 0) &&
      edit(family(item), lines.toSpliced(item.at, item.end - item.at)),
    replace: () =>
      isListed(item) &&
      waiting(item).length === 0 &&
      edit(family(item), lines.with(item.at, newLine(label))),
  }
  return edits[kind]?.() || undefined
}

/** `call` is the command and its arguments. The tree's shape is taken from the text. */
export function treeEdit(kind, { dice, words }, text, nodes) {
  const nodeOf = (item) => nodes.find(({ name }) => name === item.name)
  const items = itemsOf(text)
  const known = items.filter(nodeOf)
  if (known.length === 0) return undefined
  const [item, other] = [dice.pick(known), dice.pick(known)]
  const node = nodeOf(item)
  const { isFree, isLeafTask, isListed, family, waiting, mayBlock, mayAdopt } = survey(items)

  const update = (args, ...also) => ({
    names: [item.name, ...also],
    call: ['creative_update_service', { id: node.id, ...args }],
  })
  const moveTo = (place) =>
    !family(item).includes(other.name) && update(place, ...family(item), other.name, item.parent)
  const beside = (one) => ({
    parent_id: nodeOf(one).parent_id ?? 0,
    [dice.pick(['after_id', 'before_id'])]: nodeOf(one).id,
  })
  const create = (place, ...names) => ({
    names,
    call: ['creative_create_service', { description: words.title(), ...place }],
  })
  // What stands beside the top items of a plan is not part of it.
  const isInner = (one) => nodeOf(one).parent_id !== null

  const edits = {
    tick: () => isLeafTask(item) && !node.done && update({ progress: 1 }),
    untick: () => isLeafTask(item) && node.done && update({ reopen: true }),
    reword: () =>
      isFree(item) &&
      update({ description: reworded(node.description, words.word()) }, ...waiting(item)),
    priority: () => isFree(item) && update({ priority: dice.pick([0, 1, 3, 4]) }),
    tags: () =>
      isFree(item) && update({ tags: toggled(node.tags, dice.pick(['ui', 'bug'])).join(',') }),
    hold: () =>
      isFree(item) &&
      isLeafTask(item) &&
      !node.done &&
      update({ hold: node.hold ? '' : `Until ${words.word()}` }),
    archive: () =>
      isFree(item) && isLeafTask(item) && update({ archived: true }, item.parent, ...waiting(item)),
    block: () =>
      mayBlock(item, other) && update({ add_blockers: `${nodeOf(other).id}` }, other.name),
    unblock() {
      const blocker = nodeOf({ name: item.blockers[0] })
      return isFree(item) && blocker && update({ remove_blockers: `${blocker.id}` }, blocker.name)
    },
    add() {
      if (dice.chance(0.5)) return isListed(item) && isInner(item) && create(beside(item))
      return mayAdopt(item) && create({ parent_id: node.id }, item.name)
    },
    move() {
      const areSections = item.isHeading && other.isHeading && item.parent === other.parent
      const mayMove = areSections || (isListed(item) && isListed(other))
      return mayMove && isInner(other) && moveTo(beside(other))
    },
    nest: () =>
      isListed(item) &&
      isListed(other) &&
      mayAdopt(other) &&
      moveTo({ parent_id: nodeOf(other).id }),
    delete: () =>
      isListed(item) && { names: family(item), call: ['creative_trash', { id: node.id }] },
    stray: () => isFree(item) && isInner(item) && moveTo({ parent_id: nodeOf(other).id }),
  }
  return edits[kind]?.() || undefined
}
