import { isDeepStrictEqual } from 'node:util'
import { structuredPatch } from 'diff'
import { expect } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { openWorkspace, PleachError } from '../../src/composition/index.js'
import { seededDice, times } from '../support/fuzz-dice.js'
import { fileEdit, OF_VALUES, PLAIN, treeEdit } from './sync-edits.js'
import { factsOfText, nameFor, nameIn, newWords, randomPlan } from './sync-text.js'

const FIRST_SEED = Number(process.env.PLEACH_FUZZ_SEED ?? 1)
const FIELDS = ['parent', 'title', 'done', 'priority', 'tags', 'hold', 'archived', 'blockers']

/** Plays a story for each seed. Of those that fail, the shortest is told. */
export async function forRandomPlans(count: number, play) {
  const failures = []
  for (let seed = FIRST_SEED; seed < FIRST_SEED + times(count); seed++) {
    const story = new Story(seed)
    try {
      await play(story)
    } catch (error) {
      failures.push({ seed, error, told: story.log.join('\n') })
    } finally {
      await Promise.all(story.clones.map((clone) => clone.workspace.close()))
    }
  }
  if (failures.length === 0) return

  const [{ seed, error, told }] = failures.toSorted((a, b) => a.told.length - b.told.length)
  const all = failures.slice(0, 20).map((one) => `${one.seed}: ${one.error.message.slice(0, 110)}`)
  error.message = [
    `With PLEACH_FUZZ_SEED=${seed}: ${error.message}`,
    told,
    `${failures.length} failed:`,
    ...all,
  ].join('\n')
  throw error
}

class Story {
  log = []
  clones = []

  constructor(seed) {
    this.dice = seededDice(seed)
    this.words = newWords(this.dice)
    this.plan = randomPlan(this.dice, this.words)
    this.inOrder = this.dice.chance(0.35)
  }

  /** A workspace of its own that has synced the text once. */
  async clone(text = this.plan) {
    const store = new MemoryStore()
    const clone = new Clone(this, store, await openWorkspace({ store }), text)
    this.clones.push(clone)
    await clone.sync(this.inOrder ? { in_order: true } : {})
    return clone
  }
}

/** A file and the workspace that it is tied to. */
class Clone {
  /** Each text that a sync was given or gave. */
  versions = []
  #told = ''

  constructor(story, store, workspace, text) {
    Object.assign(this, { story, store, workspace, text, label: 'ABCD'[story.clones.length] })
  }

  tell(line) {
    this.story.log.push(`${this.label}: ${line}`)
  }

  #tellText(what, text) {
    const { hunks } = structuredPatch('', '', this.#told, text, '', '', { context: 1 })
    const lines = hunks.map((hunk) => hunk.lines.join('\n')).join('\n…\n')
    if (lines) this.tell(`${what}\n${lines.replaceAll('\r', '␍')}`)
    this.#told = text
  }

  /** A sync whose text is not saved. */
  async ask(args = {}) {
    this.#tellText('the file is', this.text)
    const input = { file: 'tasks.md', markdown: this.text, ...args }
    const answer = await this.workspace.call('creative_sync', input)

    const { markdown, tree_changes, conflicts, held } = answer
    const options = JSON.stringify(args, (_, value) => (value?.length > 20 ? '…' : value))
    const entries = [...(answer.state === 'synced' ? tree_changes : []), ...conflicts, ...held]
    const said = entries.map(
      ({ kind = 'changed', field, title, id }) =>
        `${kind} ${field} of ${nameIn(title) ?? title} #${id}`,
    )
    this.tell(`sync ${options}: ${said.join(', ')}`)
    if (markdown !== undefined) this.#tellText('it gave', markdown)
    this.versions.push(this.text, markdown ?? this.text)
    return answer
  }

  async sync(args = {}) {
    const answer = await this.ask(args)
    this.text = answer.markdown ?? this.text
    return answer
  }

  /** As the terminal does it: a second call confirms that the text was saved. */
  async syncAndConfirm(args = {}) {
    const answer = await this.sync(args)
    if (answer.markdown !== undefined) await this.sync()
    return answer
  }

  call(command, args) {
    this.tell(`${command} ${JSON.stringify(args)}`)
    return this.workspace.call(command, args)
  }

  nodes() {
    return nodesOf(this.workspace)
  }

  async node(name) {
    return (await this.nodes()).find((node) => node.name === name)
  }

  async facts() {
    return factsOfTree(await this.nodes())
  }

  /** Makes up to `count` edits, of items that are not in `taken`, and adds those items to it. */
  async edit(side, kinds, count, taken?: Set<string>) {
    const { dice } = this.story
    let made = 0
    for (let wanted = 0; wanted < count; wanted++) {
      const kind = dice.pick(kinds)
      const nodes = side === 'tree' ? (await this.nodes()).filter((node) => node.name) : []
      for (let tries = 0; tries < 12; tries++) {
        const edit = (side === 'tree' ? treeEdit : fileEdit)(kind, this.story, this.text, nodes)
        const names = edit?.names.filter(Boolean)
        if (!edit || names.some((name) => taken?.has(name))) continue
        if (!(await this.#carryOut(kind, edit))) continue
        for (const name of names) taken?.add(name)
        made++
        break
      }
    }
    return made
  }

  async #carryOut(kind, { names, text, call }) {
    if (call) return this.call(...call).then(() => true, isRefusal)

    // The very text of an earlier version is an old checkout, and no edit.
    if (text === this.text || this.versions.includes(text)) return false
    this.tell(`${kind} in the file: ${names.filter(Boolean).join(', ')}`)
    this.text = text
    return true
  }

  /** Edits both sides, each in other items, and says what a sync must then make of them. */
  async editApart(taken = new Set()) {
    const { dice } = this.story
    const start = await this.start()
    const mover = dice.pick(['file', 'tree'])
    const kinds = (side) => (side === mover ? PLAIN : [...OF_VALUES, 'add'])

    await this.edit('tree', kinds('tree'), dice.below(4), taken)
    await this.edit('file', kinds('file'), dice.below(4), taken)
    return { ...start, mover, taken, tree: await this.facts() }
  }

  async start() {
    return { fileBefore: factsOfText(this.text), nodesBefore: await this.nodes() }
  }

  /** A few rounds of edits and syncs, after which both sides agree. */
  async live(rounds) {
    for (let round = 0; round < rounds; round++) {
      await this.editApart()
      await (this.story.dice.chance(0.5) ? this.sync() : this.syncAndConfirm())
    }
  }

  /** The file, the tree, and a new import of the file all say the same. */
  async expectAgreement() {
    const [file, tree] = [factsOfText(this.text), await this.facts()]
    const stated = (item) => file.find(({ name }) => name === item.name)?.blockers ?? []
    const withoutOrder = (item) => ({
      ...item,
      blockers: item.blockers.filter((name) => !this.story.inOrder || stated(item).includes(name)),
    })
    expect(tree.map(withoutOrder), 'the tree against the file').toEqual(file)

    const imported = await importedShape(this.text, this.story.inOrder)
    expect(shapeOf(await this.nodes()), 'the tree against an import').toEqual(imported)
  }

  /** Each edit of either side is now in both, and each item has the Creative that it had. */
  async expectMerged({ fileBefore, nodesBefore, tree, mover }, file, except = []) {
    const sides = [
      [fileBefore, file],
      [factsOfTree(nodesBefore), tree],
    ]
    const nodes = await this.nodes()
    for (const [side, now] of [
      ['file', factsOfText(this.text)],
      ['tree', factsOfTree(nodes)],
    ]) {
      for (const [before, after] of sides)
        for (const [name, field, value] of changesOf(before, after)) {
          if (except.includes(name)) continue
          const item = now.find((one) => one.name === name)
          expect(item, `${name} in the ${side}`).toBeDefined()

          const what = `the ${field} of ${name} in the ${side}`
          if (field === 'blockers' && this.story.inOrder)
            expect(item.blockers, what).toEqual(expect.arrayContaining(gained(before, name, value)))
          else if (field !== 'done' || item.done !== undefined)
            expect(item[field], what).toEqual(value)
        }

      const isOld = ({ name }) => fileBefore.some((one) => one.name === name)
      const order = (items) => items.filter(isOld).map(({ name }) => name)
      if (except.length === 0)
        expect(order(now), `the order in the ${side}`).toEqual(
          order(mover === 'file' ? file : tree),
        )
    }

    const idsOf = (list) =>
      Object.fromEntries(list.filter((n) => n.name).map((n) => [n.name, n.id]))
    expect(idsOf(nodes), 'the Creative of each item').toMatchObject(idsOf(nodesBefore))
    const names = nodes.map(({ name }) => name).filter(Boolean)
    expect(names, 'no item twice').toEqual([...new Set(names)])
  }
}

function isRefusal(error) {
  if (error instanceof PleachError && error.code !== 'internal') return false
  throw error
}

const gained = (before, name, blockers) =>
  blockers.filter((one) => !before.find((item) => item.name === name)?.blockers.includes(one))

function* changesOf(before, after) {
  for (const item of after) {
    const old = before.find(({ name }) => name === item.name)
    for (const field of FIELDS) {
      // A parent that has become a leaf, or the reverse, was not ticked or unticked by that.
      if (field === 'done' && old && [old.done, item.done].includes(undefined)) continue
      if (!old || !isDeepStrictEqual(old[field], item[field])) yield [item.name, field, item[field]]
    }
  }
}

/** Every Creative of the plan, notes too, in the order of the tree. */
async function nodesOf(workspace) {
  const args = { format: 'json', level: 20, include_archived: true, max_chars: 200_000 }
  const { creatives, truncated } = await workspace.call('creative_retrieval_service', args)
  expect(truncated).toBe(false)

  const nodes = []
  function visit({ children = [], ...creative }, parent, depth) {
    const [title] = creative.description.split('\n')
    const name = nameFor(title, parent, nodes)
    nodes.push({ ...creative, name, parent, title, depth, done: creative.progress === 1 })
    for (const child of children) visit(child, name, depth + 1)
  }
  for (const root of creatives) visit(root, undefined, 0)
  return nodes
}

const waitsOf = (ids, nodes) =>
  (ids ?? []).filter((id) => !nodes.some((node) => node.id === id && node.archived))

function factsOfTree(nodes) {
  const named = nodes.filter(({ name }) => name)
  const nameOf = (id) => nodes.find((node) => node.id === id)?.name
  return named.map(({ name, parent, title, done, priority, tags, hold, archived, blocked_by }) => ({
    name,
    parent,
    title,
    done: named.some((one) => one.parent === name) ? undefined : done,
    priority,
    tags: tags.toSorted(),
    hold: hold ?? '',
    archived,
    blockers: waitsOf(blocked_by, nodes).map(nameOf).sort(),
  }))
}

/**
 * All that a file can say of a tree, with no ids. A wait of or for finished work is left out: it
 * holds nothing up, and in order a sync keeps it after a tick while an import never makes it.
 */
export function shapeOf(nodes) {
  const placeOf = (id) => nodes.findIndex((node) => node.id === id)
  return nodes.map(({ depth, description, progress, note, priority, tags, hold, ...node }) => {
    const isOpen = (at) => !nodes[at]?.done && !node.done && !node.archived
    const waits = waitsOf(node.blocked_by, nodes).map(placeOf).filter(isOpen).sort()
    const { archived } = node
    const values = { progress, note, priority, tags: tags.toSorted(), hold, archived, waits }
    return `${'  '.repeat(depth)}${description} ${JSON.stringify(values)}`
  })
}

async function importedShape(markdown, in_order) {
  const workspace = await openWorkspace({ store: new MemoryStore() })
  try {
    await workspace.call('creative_import_service', { markdown, parent_id: 0, in_order })
    return shapeOf(await nodesOf(workspace))
  } finally {
    await workspace.close()
  }
}
