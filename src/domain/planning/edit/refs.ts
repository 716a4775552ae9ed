import { PleachError } from '../../../ports/index.js'
import { isRecord, LIMITS, quoted } from '../../core/index.js'

export const ID_KEYS = [
  'id',
  'parent_id',
  'after_id',
  'before_id',
  'origin_id',
  'blocked_by',
  'add_blockers',
  'remove_blockers',
] as const

/** The names that the creates of a batch gave to their Creatives so far. */
export class Refs {
  private readonly ids = new Map<string, number>()

  /** The operation without its `ref`, and with an id for each `$name` where ids go. */
  resolve(args: unknown): { args: unknown; ref: string | undefined } {
    if (!isRecord(args)) return { args, ref: undefined }

    const { ref, ...fields } = args
    const resolved = Object.entries(fields).map(
      ([key, value]) =>
        [key, ID_KEYS.some((idKey) => idKey === key) ? this.substitute(value) : value] as const,
    )
    return {
      args: Object.fromEntries(resolved),
      ref: ref === undefined || ref === null ? undefined : this.checkNew(ref, args.action),
    }
  }

  set(ref: string | undefined, id: number): void {
    if (ref !== undefined) this.ids.set(ref, id)
  }

  private substitute(value: unknown): unknown {
    if (Array.isArray(value))
      return value.map(
        (item) => (typeof item === 'string' ? this.substitute(item) : item) as unknown,
      )
    if (typeof value !== 'string') return value

    return value.replace(/\$([\p{L}\p{N}_.:-]*)/gu, (written, name: string, at: number) => {
      const id = this.ids.get(name)
      // Glued to a digit, the id would turn into another one.
      if (id !== undefined && !/\w/.test(value[at - 1] ?? '') && value[at + written.length] !== '$')
        return String(id)
      throw new PleachError(
        'invalid',
        `${quoted(written)} is not the ref of an earlier create in this batch.`,
      )
    })
  }

  private checkNew(ref: unknown, action: unknown): string {
    if (action !== 'create')
      throw new PleachError('invalid', 'Only a create takes a ref. Leave it out here.')

    const name = typeof ref === 'string' ? ref.replace(/^\$/, '') : ''
    if (!/^[\p{L}\p{N}_.:-]{1,200}$/u.test(name))
      throw new PleachError(
        'invalid',
        'A ref is a name of letters, digits, _ . : and -, such as "epic".',
      )
    if (this.ids.has(name))
      throw new PleachError(
        'invalid',
        `The ref ${quoted(name)} is given twice. Name each create differently.`,
      )
    return name
  }
}

/** For what the operation at this index will create. No store ever counts that far. */
export function standInId(index: number): number {
  return Number.MAX_SAFE_INTEGER - index
}

export function isStandIn(id: number): boolean {
  return id > standInId(LIMITS.batch.max)
}
