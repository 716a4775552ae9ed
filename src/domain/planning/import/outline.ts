import type { Block, MarkdownDocument } from '../../../ports/index.js'
import { quoted } from '../../core/index.js'
import { titleOf } from '../../tree/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import {
  type Annotation,
  badAnnotation,
  looksAnnotated,
  takeAnnotation,
  takeTitleAnnotation,
} from './annotation.js'
import { boxLikeLines, takeBox, withoutCodeSpans } from './boxes.js'
import { atLine, type Findings } from './findings.js'
import { withLooseItems } from './loose-items.js'
import { tieSeeds } from './ties.js'
import { fromQuote } from './verbatim.js'

const UNTITLED = '(untitled)'

/** A piece of the document, and the line on which it starts. */
export interface Passage {
  readonly text: string
  readonly line: number | undefined
}

/** The blocks that a seed was read from, apart from those of its children. */
export interface Source {
  readonly form: 'heading' | 'item' | 'block'
  /** A list item that opens with a list, code or a quote has none. */
  readonly title: Block | undefined
  readonly body: Block[]
}

/** The Creatives that a Markdown document stands for, and what it says of each. */
export class Outline {
  readonly seeds: Seed[]
  /** The seeds that had a checkbox. */
  readonly boxes = new Set<Seed>()
  readonly headings = new Set<Seed>()
  /** The seeds that leave nothing to do. */
  readonly done = new Set<Seed>()
  readonly annotations = new Map<Seed, Annotation>()
  readonly sources = new Map<Seed, Source>()
  private readonly prose = new Map<Seed, Passage[]>()
  /** The seeds whose description came letter for letter from a quote. */
  private readonly verbatim = new Set<Seed>()
  private readonly takenQuotes = new Set<Block>()
  private readonly definitions: Seed[] = []

  constructor(
    private readonly document: MarkdownDocument,
    private readonly findings: Findings,
    options: { allTasks: boolean },
  ) {
    const top = newSeed('')
    this.fill(top, document.blocks, false)
    this.spreadDefinitions(top)
    this.seeds = top.children

    const upwards = flatten(this.seeds).reverse()
    for (const { seed } of upwards) {
      // In a checklist, whatever has no checkbox on it or under it is only text.
      if (!options.allTasks && this.boxes.size > 0)
        seed.fields.note ??= !this.boxes.has(seed) && seed.children.every(isNote)
    }
    tieSeeds(this.seeds, this.annotations)
    for (const { seed } of upwards) if (this.isDone(seed)) this.done.add(seed)
    for (const seed of this.boxes) this.checkParentBox(seed)
  }

  /** Whether it can wait, and be waited for. */
  isWork({ fields }: Seed): boolean {
    return !fields.note && !fields.archived && !fields.origin_id
  }

  /** Its title and paragraphs, unless its annotation says all that there is to say of blockers. */
  proseOf(seed: Seed): readonly Passage[] {
    const { blocked_by, link } = this.annotations.get(seed) ?? {}
    return (blocked_by ?? link) === undefined ? (this.prose.get(seed) ?? []) : []
  }

  lineOf(seed: Seed): number | undefined {
    return this.prose.get(seed)?.[0]?.line
  }

  /** `takesBody` holds while the blocks still follow straight on the container's title. */
  private fill(container: Seed, given: readonly Block[], takesBody: boolean): void {
    const blocks = given.flatMap(withLooseItems)
    const open = [{ level: 0, seed: container }]
    let isBody = takesBody

    for (const [index, block] of blocks.entries()) {
      if (this.takenQuotes.has(block)) continue
      if (block.kind === 'heading') while ((open.at(-1)?.level ?? 0) >= block.level) open.pop()
      const parent = open.at(-1)?.seed ?? container

      if (block.kind === 'heading') {
        const seed = this.titled('heading', block, blocks[index + 1])
        parent.children.push(seed)
        this.headings.add(seed)
        open.push({ level: block.level, seed })
      } else if (block.kind === 'list') {
        for (const item of block.items) parent.children.push(this.item(item))
      } else if (block.kind === 'paragraph' && isBody) {
        // Only definitions can lie between the title and here, and they keep their place.
        const between = parent.children.splice(0).map((definition) => definition.description)
        parent.description += `\n\n${[...between, block.source].join('\n\n')}`
        this.addProse(parent, { text: block.source, line: block.line })
        this.sources.get(parent)?.body.push(block)
      } else if (block.kind !== 'rule') {
        const note = newSeed(block.source, { note: true })
        const passage = { text: block.source, line: block.line }
        parent.children.push(note)
        this.sources.set(note, { form: 'block', title: undefined, body: [block] })
        if (block.kind === 'definition') this.definitions.push(note)
        if (block.kind === 'paragraph') this.addProse(note, passage)
        else this.reportBoxesIn(passage)
        if (block.kind === 'other' && block.source.startsWith('<!--'))
          this.reportAnnotationsIn(passage)
      }
      // A definition shows nothing, so what follows it still follows the title.
      isBody =
        block.kind === 'heading' ||
        (isBody && (block.kind === 'paragraph' || block.kind === 'definition'))
    }
  }

  private item(given: readonly Block[]): Seed {
    const blocks = withWrappedAnnotation(given)
    const seed = this.titled('item', blocks[0], blocks[1])
    const hasTitle = this.sources.get(seed)?.title !== undefined
    this.fill(seed, hasTitle ? blocks.slice(1) : blocks, hasTitle)
    return seed
  }

  private titled(form: Source['form'], first: Block | undefined, next: Block | undefined): Seed {
    const written = first && titleIn(first)
    const source = written ?? ''
    const line = first?.line
    const { text, annotation } = takeTitleAnnotation(source)
    const box = takeBox(text)
    const title = (box?.title ?? text).trimStart()
    const seed = newSeed(title, box?.fields)
    const body: Block[] = []
    this.sources.set(seed, { form, title: written === undefined ? undefined : first, body })
    if (box) this.boxes.add(seed)
    const linesBefore = text.split('\n').length - title.split('\n').length
    this.addProse(seed, { text: title, line: line && line + linesBefore })
    if (annotation) this.annotate(seed, annotation)
    if (annotation?.quoted) {
      if (next?.kind !== 'quote')
        throw badAnnotation(title || source, 'says "quoted", but no block quote follows it')
      seed.description += (title && '\n\n') + fromQuote(next.source)
      body.push(next)
      this.takenQuotes.add(next)
      this.verbatim.add(seed)
    }
    if (seed.description.trim() === '') seed.description = UNTITLED
    return seed
  }

  private addProse(seed: Seed, passage: Passage): void {
    const earlier = this.prose.get(seed)
    if (earlier) earlier.push(passage)
    else this.prose.set(seed, [passage])
    this.reportBoxesIn(passage)
    this.reportAnnotationsIn(passage)
  }

  private reportAnnotationsIn({ text, line }: Passage): void {
    if (!looksAnnotated(text)) return
    for (const [offset, found] of text.split('\n').entries())
      if (looksAnnotated(withoutCodeSpans(found)))
        this.findings.add('stray_annotation', atLine(line && line + offset, found.trim()))
  }

  private reportBoxesIn({ text, line }: Passage): void {
    for (const found of boxLikeLines(text))
      this.findings.add('uncounted_box', atLine(line && line + found.offset, found.text))
  }

  private annotate(seed: Seed, annotation: Annotation): void {
    const {
      id: _id,
      blocked_by: _blockers,
      in_order: _inOrder,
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

  /** Its children have been decided before. */
  private isDone({ fields, children }: Seed): boolean {
    const counted = children.filter(isCounted)
    if (counted.length === 0) return (fields.progress ?? fields.own_progress) === 1
    return counted.every((child) => this.done.has(child))
  }

  private checkParentBox(seed: Seed): void {
    const isTicked = seed.fields.own_progress === 1
    if (isTicked === this.done.has(seed)) return

    const fault = isTicked ? 'is ticked, but work under it is open' : 'is open, but reads done'
    const example = `${quoted(titleOf(seed.description))} ${fault}`
    this.findings.add('parent_box', atLine(this.lineOf(seed), example))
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

/** A formatter may wrap an annotation onto a line of its own, where it ends the title's paragraph. */
function withWrappedAnnotation(blocks: readonly Block[]): readonly Block[] {
  const [title, next, ...rest] = blocks
  if (title?.kind !== 'paragraph' || next?.kind !== 'other' || looksAnnotated(title.source))
    return blocks

  const isStraightBelow = next.line === (title.line ?? NaN) + title.source.split('\n').length
  const comment = next.source.trim()
  return isStraightBelow && takeAnnotation(comment).text === ''
    ? [{ ...title, source: `${title.source}\n${comment}` }, ...rest]
    : blocks
}

function newSeed(description: string, fields: Seed['fields'] = {}): Seed {
  return { description, fields, children: [] }
}

function isNote({ fields }: Seed): boolean {
  return fields.note === true
}

function isCounted(seed: Seed): boolean {
  return !seed.fields.archived && (!isNote(seed) || seed.children.some(isCounted))
}
