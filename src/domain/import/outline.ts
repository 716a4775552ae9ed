import type { Block, MarkdownDocument } from '../../ports/index.js'
import { flatten, type Seed } from '../creatives/plant.js'

const CHECKBOX = /^\[([ xX])\](?:\s+|$)/
const UNTITLED = '(untitled)'

/** The Creatives that a Markdown document stands for. */
export function outlineOf(document: MarkdownDocument, options: { allTasks: boolean }): Seed[] {
  const outline = new Outline(document)
  const seeds = outline.read()
  if (!options.allTasks && outline.boxes.size > 0) markNotes(seeds, outline.boxes)
  return seeds
}

class Outline {
  /** The seeds that had a checkbox. */
  readonly boxes = new Set<Seed>()
  private readonly definitions: Seed[] = []

  constructor(private readonly document: MarkdownDocument) {}

  read(): Seed[] {
    const top = newSeed('')
    this.fill(top, this.document.blocks, false)
    this.spreadDefinitions(top)
    return top.children
  }

  /** `takesBody` holds while the blocks still follow straight on the container's title. */
  private fill(container: Seed, blocks: readonly Block[], takesBody: boolean): void {
    const open = [{ level: 0, seed: container }]
    let isBody = takesBody

    for (const block of blocks) {
      if (block.kind === 'heading') while ((open.at(-1)?.level ?? 0) >= block.level) open.pop()
      const parent = open.at(-1)?.seed ?? container

      if (block.kind === 'heading') {
        const seed = this.titled(block.text)
        parent.children.push(seed)
        open.push({ level: block.level, seed })
      } else if (block.kind === 'list') {
        for (const item of block.items) parent.children.push(this.item(item))
      } else if (block.kind === 'paragraph' && isBody) {
        parent.description += `\n\n${block.source}`
      } else if (block.kind !== 'rule') {
        const note = newSeed(block.source, { note: true })
        parent.children.push(note)
        if (block.kind === 'definition') this.definitions.push(note)
      }
      // A definition shows nothing, so what follows it still follows the title.
      isBody =
        block.kind === 'heading' ||
        (isBody && (block.kind === 'paragraph' || block.kind === 'definition'))
    }
  }

  private item(blocks: readonly Block[]): Seed {
    const [first] = blocks
    const title =
      first?.kind === 'paragraph'
        ? first.source
        : first?.kind === 'heading'
          ? first.text
          : undefined
    const seed = this.titled(title ?? '')
    this.fill(seed, title === undefined ? blocks : blocks.slice(1), title !== undefined)
    return seed
  }

  private titled(text: string): Seed {
    const [box = '', mark] = CHECKBOX.exec(text) ?? []
    const seed = newSeed(text.slice(box.length) || UNTITLED)
    if (mark !== undefined) {
      this.boxes.add(seed)
      seed.fields.own_progress = mark === ' ' ? 0 : 1
    }
    return seed
  }

  /** Each description is rendered alone, so a link's definition goes with all that use it. */
  private spreadDefinitions(top: Seed): void {
    if (this.definitions.length === 0) return

    const isDefinition = new Set(this.definitions)
    const seeds = flatten([top]).map(({ seed }) => seed)
    const used = new Set<string>()
    for (const seed of seeds.filter((one) => !isDefinition.has(one))) {
      // A quote may hold its own definitions.
      const ownLines = new Set(
        seed.description.split('\n').map((line) => line.replace(/^[>\s]+/, '')),
      )
      for (const definition of this.document.definitionsUsedBy(seed.description)) {
        if (!ownLines.has(definition)) seed.description += `\n\n${definition}`
        used.add(definition)
      }
    }
    for (const seed of seeds) {
      seed.children = seed.children.filter(
        (child) => !isDefinition.has(child) || !used.has(child.description),
      )
    }
  }
}

function newSeed(description: string, fields: Seed['fields'] = {}): Seed {
  return { description, fields, children: [] }
}

/** In a checklist, whatever has no checkbox on it or under it is only text. */
function markNotes(seeds: readonly Seed[], boxes: ReadonlySet<Seed>): void {
  for (const { seed } of flatten(seeds).reverse()) {
    seed.fields.note ??= !boxes.has(seed) && seed.children.every((child) => child.fields.note)
  }
}
