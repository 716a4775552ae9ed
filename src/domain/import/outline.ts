import type { Block, MarkdownDocument } from '../../ports/index.js'
import { flatten, type Seed } from '../creatives/plant.js'
import { type Annotation, badAnnotation, takeAnnotation } from './annotation.js'
import { tieSeeds } from './ties.js'
import { fromQuote } from './verbatim.js'

const CHECKBOX = /^\[([ xX])\](?:\s+|$)/
const UNTITLED = '(untitled)'

/** The Creatives that a Markdown document stands for. */
export function outlineOf(document: MarkdownDocument, options: { allTasks: boolean }): Seed[] {
  const outline = new Outline(document)
  const seeds = outline.read()
  if (!options.allTasks && outline.boxes.size > 0) markNotes(seeds, outline.boxes)
  tieSeeds(seeds, outline.annotations)
  return seeds
}

class Outline {
  /** The seeds that had a checkbox. */
  readonly boxes = new Set<Seed>()
  readonly annotations = new Map<Seed, Annotation>()
  /** The seeds whose description came letter for letter from a quote. */
  private readonly verbatim = new Set<Seed>()
  private readonly takenQuotes = new Set<Block>()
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

    for (const [index, block] of blocks.entries()) {
      if (this.takenQuotes.has(block)) continue
      if (block.kind === 'heading') while ((open.at(-1)?.level ?? 0) >= block.level) open.pop()
      const parent = open.at(-1)?.seed ?? container

      if (block.kind === 'heading') {
        const seed = this.titled(block.text, blocks[index + 1])
        parent.children.push(seed)
        open.push({ level: block.level, seed })
      } else if (block.kind === 'list') {
        for (const item of block.items) parent.children.push(this.item(item))
      } else if (block.kind === 'paragraph' && isBody) {
        // Only definitions can lie between the title and here, and they keep their place.
        const between = parent.children.splice(0).map((definition) => definition.description)
        parent.description += `\n\n${[...between, block.source].join('\n\n')}`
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
    const title = blocks[0] && titleIn(blocks[0])
    const seed = this.titled(title ?? '', blocks[1])
    this.fill(seed, title === undefined ? blocks : blocks.slice(1), title !== undefined)
    return seed
  }

  private titled(source: string, next: Block | undefined): Seed {
    const { text, annotation } = takeAnnotation(source)
    const [box = '', mark] = CHECKBOX.exec(text) ?? []
    const title = text.slice(box.length).trimStart()
    const seed = newSeed(title)
    if (mark !== undefined) {
      this.boxes.add(seed)
      seed.fields.own_progress = mark === ' ' ? 0 : 1
    }
    if (annotation) this.annotate(seed, annotation)
    if (annotation?.quoted) {
      if (next?.kind !== 'quote')
        throw badAnnotation(title || source, 'says "quoted", but no block quote follows it')
      seed.description += (title && '\n\n') + fromQuote(next.source)
      this.takenQuotes.add(next)
      this.verbatim.add(seed)
    }
    if (seed.description.trim() === '') seed.description = UNTITLED
    return seed
  }

  private annotate(seed: Seed, annotation: Annotation): void {
    const {
      id: _id,
      blocked_by: _blockers,
      quoted: _quoted,
      link,
      progress,
      ...columns
    } = annotation
    Object.assign(seed.fields, columns)
    // Ticking the box of an exported task finishes it, whatever part was done before.
    const isTicked = seed.fields.own_progress === 1
    if (progress !== undefined && !isTicked) seed.fields.own_progress = progress
    // A link takes this from its origin later, and until then makes no note of its parent.
    if (link !== undefined) seed.fields.note = false
    this.annotations.set(seed, annotation)
  }

  /** Each description is rendered alone, so a link's definition goes with all that use it. */
  private spreadDefinitions(top: Seed): void {
    if (this.definitions.length === 0) return

    const isDefinition = new Set(this.definitions)
    const seeds = flatten([top]).map(({ seed }) => seed)
    const used = new Set<string>()
    for (const seed of seeds.filter((one) => !isDefinition.has(one))) {
      if (this.verbatim.has(seed) || this.annotations.get(seed)?.link) continue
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

/** An annotation with no title before it is a block of HTML to the parser. */
function titleIn(block: Block): string | undefined {
  if (block.kind === 'heading') return block.text
  if (block.kind === 'paragraph') return block.source
  const isAnnotation =
    block.kind === 'other' &&
    block.source.startsWith('<!--') &&
    takeAnnotation(block.source).annotation
  return isAnnotation ? block.source : undefined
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
