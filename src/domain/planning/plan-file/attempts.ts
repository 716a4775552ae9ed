import { PleachError } from '../../../ports/index.js'
import { groupBy } from '../../core/index.js'
import { differingFields, isSameSet } from './changes.js'
import { type Draft, type Written, writeDraft } from './draft.js'

import type { FileItem } from './plan-file.js'
import { type Readers, readSource, type SourceFile } from './source-file.js'
import { type Entry, MOST_CARE, type Target } from './target.js'

const MOST_CORRECTIONS = 6

/** Every try reads the whole file, so a long one gets fewer. */
const READS = { least: 40, most: 2000, characters: 30_000_000 }

const MISREAD = 'the Markdown around it would then say something else.'
const INCOMPLETE = 'it needs another change, which could not be written.'
const SPENT = 'too many other changes could not be written.'

export interface Attempt {
  readonly file: SourceFile
  /** For each wanted item, its index in that file. */
  readonly indexes: readonly (number | undefined)[]
}

/** Writes a file, reads it back, and corrects what was read wrong. */
export class Attempts {
  private reads = 0
  private characters = 0

  constructor(
    private readonly services: Readers,
    private readonly source: SourceFile,
    private readonly wantedCount: number,
  ) {}

  areSpent(): boolean {
    const { least, most, characters } = READS
    return this.reads >= most || (this.reads >= least && this.characters >= characters)
  }

  /** The file that says just this, or why there is none. */
  async write(makeTarget: () => Target | undefined): Promise<Attempt | string> {
    if (this.areSpent()) return SPENT
    this.count(this.source.text)
    const target = makeTarget()
    if (!target) return INCOMPLETE

    const dropped = new Set<string>()
    for (let round = 0; round <= MOST_CORRECTIONS; round++) {
      const draft = writeDraft(this.source, target, dropped)
      const file = await this.read(draft.text)
      if (typeof file === 'string') return file

      const outcome = new Review(draft, file, dropped).outcome()
      if (outcome === 'right') return { file, indexes: this.indexesIn(target) }
      if (outcome === 'wrong') break
    }
    return MISREAD
  }

  private async read(text: string): Promise<SourceFile | string> {
    this.count(text)
    try {
      return await readSource(this.services, text, this.source.reading)
    } catch (error) {
      if (error instanceof PleachError) return `the file would be refused. ${error.message}`
      throw error
    }
  }

  private count(text: string): void {
    this.reads++
    this.characters += text.length
  }

  private indexesIn({ entries }: Target): (number | undefined)[] {
    const indexes = Array.from<number | undefined>({ length: this.wantedCount })
    for (const [index, { wanted }] of entries.entries())
      if (wanted !== undefined) indexes[wanted] = index
    return indexes
  }
}

type Outcome = 'right' | 'corrected' | 'wrong'

/** Compares a draft with what was read from it, and marks what the next one has to do better. */
class Review {
  private readonly indexes = new Map<Entry, number | undefined>()
  /** The items that were read where none was written. */
  private readonly extras: number[]

  constructor(
    private readonly draft: Draft,
    private readonly file: SourceFile,
    private readonly dropped: Set<string>,
  ) {
    const onLine = groupBy(file.items.keys(), (index) => file.items[index]?.line)
    for (const { entry, line } of draft.written) this.indexes.set(entry, onLine.get(line)?.shift())
    this.extras = [...onLine.values()].flat()
  }

  outcome(): Outcome {
    const misread = this.draft.written.filter((written) => !this.isReadWhole(written))
    if (misread.length > 0) return this.takeMoreCare(misread)
    if (this.extras.length > 0) return this.dropDefinitions()

    const outcomes = new Set(this.draft.written.map((written) => this.checkValues(written)))
    if (outcomes.has('corrected')) return 'corrected'
    return outcomes.has('wrong') ? 'wrong' : 'right'
  }

  private itemOf(entry: Entry): FileItem | undefined {
    return this.file.items[this.indexes.get(entry) ?? -1]
  }

  private indexOf(entry: Entry | undefined): number | undefined {
    return entry && (this.indexes.get(entry) ?? -1)
  }

  private isReadWhole({ entry }: Written): boolean {
    const item = this.itemOf(entry)
    return (
      item !== undefined &&
      item.parent === this.indexOf(entry.parent) &&
      (entry.origin !== undefined || item.values.text === entry.values.text)
    )
  }

  /** One fault can hide or displace all that follows it, so of such items only the first counts. */
  private takeMoreCare(misread: readonly Written[]): Outcome {
    const suspects = misread
      .filter(({ entry, isTouched }) => isTouched && entry.care < MOST_CARE)
      .filter(({ entry }, at) => {
        const text = this.itemOf(entry)?.values.text
        return at === 0 || (text !== undefined && text !== entry.values.text)
      })
    for (const { entry } of suspects) entry.care++
    return suspects.length > 0 ? 'corrected' : 'wrong'
  }

  /** A link definition was part of the texts that used it, and goes with the last of them. */
  private dropDefinitions(): Outcome {
    const places = this.extras.flatMap((index) => this.file.places[index] ?? [])
    if (places.some(({ kind }) => kind !== 'definition')) return 'wrong'

    const before = this.dropped.size
    for (const { text } of places.flatMap(({ lines }) => lines)) this.dropped.add(text.trim())
    return this.dropped.size > before ? 'corrected' : 'wrong'
  }

  private checkValues({ entry, values, followsBoxes }: Written): Outcome {
    const item = this.itemOf(entry)
    if (!item || item.origin !== this.indexOf(entry.origin)) return 'wrong'

    const fields = differingFields(item.values, values, entry.origin !== undefined)
    const hasWrongNote = fields.includes('note') && !followsBoxes
    const blockers = entry.blockers.map((blocker) => this.indexOf(blocker))
    const hasWrongBlockers = !isSameSet(item.blockers, blockers)
    if ((hasWrongNote && !entry.saysNote) || (hasWrongBlockers && !entry.saysBlockers)) {
      entry.saysNote ||= hasWrongNote
      entry.saysBlockers ||= hasWrongBlockers
      return 'corrected'
    }
    return hasWrongNote || hasWrongBlockers || fields.some((field) => field !== 'note')
      ? 'wrong'
      : 'right'
  }
}
