import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { escapeUnit, field, LIMITS, parseJson, quoted, toJson } from '../../core/index.js'
import { isComposed } from './accents.js'

const OPENING = '<!-- pleach {'
const CLOSING = '-->'

const key = z.int().min(1)

const annotationSchema = z.lazy(() =>
  z
    .strictObject({
      /** What `blocked_by` and `link` call it by, within this document. */
      id: key,
      link: key,
      note: z.boolean(),
      progress: z.number().min(0).max(1),
      priority: z.int().min(0).max(4),
      tags: field.nameList('Its tags', LIMITS.tags),
      hold: z
        .string()
        .max(LIMITS.reason.max)
        .regex(/^[^\n\r]*$/, 'must be one line'),
      /** Each is an `id`, or else a label or a title. */
      blocked_by: z.array(z.union([key, z.string().min(1)])).max(LIMITS.blockers.max),
      /** If false, it waits for nothing by its place in a plan that is read in order. */
      in_order: z.boolean(),
      archived: z.boolean(),
      /** The quote under the title is the rest of the description, letter for letter. */
      quoted: z.boolean(),
    })
    .partial(),
)

/** What plain Markdown cannot say of a Creative. It is a comment at the end of the title's line. */
export type Annotation = z.output<typeof annotationSchema>

/** Empty when there is nothing to say. */
export function writeAnnotation(annotation: Annotation): string {
  const json = toJson(annotation)
  if (json === '{}') return ''

  // No value may end the comment, or change when an import composes accents.
  const unsafe = isComposed(json) ? /[<>]/g : /[<>\u0080-\uffff]/g
  const safe = json.replace(unsafe, escapeUnit)
  return `${OPENING}${safe.slice(1)} ${CLOSING}`
}

/** The text without the annotation that ends its first line. */
export function takeAnnotation(text: string): { text: string; annotation?: Annotation } {
  const [firstLine = ''] = text.split('\n', 1)
  const line = firstLine.trimEnd()
  const start = line.lastIndexOf(OPENING)
  if (start === -1 || !line.endsWith(CLOSING)) return { text }

  const title = line.slice(0, start).trimEnd()
  const json = parseJson(line.slice(start + OPENING.length - 1, -CLOSING.length))
  if (json === undefined) throw badAnnotation(title || line, 'is not valid JSON')

  const parsed = annotationSchema.safeParse(json)
  // Spaces after the comment may be a line break.
  if (parsed.success) return { text: title + text.slice(line.length), annotation: parsed.data }

  const [issue] = parsed.error.issues
  const known = Object.keys(annotationSchema.unwrap().shape).join(', ')
  throw badAnnotation(
    title || line,
    issue?.code === 'unrecognized_keys'
      ? `has the unknown key ${quoted(issue.keys[0] ?? '')} (it takes ${known})`
      : `has a wrong ${String(issue?.path[0])} (${issue?.message})`,
  )
}

/** Which line of a title has its annotation: the first, or the last if a formatter wrapped it. */
export function annotatedLine(lines: readonly string[]): number {
  const isWrapped = !looksAnnotated(lines[0] ?? '') && looksAnnotated(lines.at(-1) ?? '')
  return isWrapped && lines.at(-1)?.trimEnd().endsWith(CLOSING) ? lines.length - 1 : 0
}

/** As `takeAnnotation`, for a title that may be wrapped. */
export function takeTitleAnnotation(source: string): ReturnType<typeof takeAnnotation> {
  const lines = source.split('\n')
  const at = annotatedLine(lines)
  if (at === 0) return takeAnnotation(source)

  const taken = takeAnnotation(lines[at] ?? '')
  return { ...taken, text: lines.with(at, taken.text).join('\n').trimEnd() }
}

/** Whether an import might take a part of the line for an annotation. */
export function looksAnnotated(line: string): boolean {
  return line.includes(OPENING)
}

/** A title's line, which has been read before, in two: the comment comes with the spaces before it. */
export function splitAnnotation(line: string): { title: string; comment: string } {
  const title = takeAnnotation(line).text
  return { title, comment: line.slice(title.length) }
}

/** The comment with these keys set, or taken out if undefined. The others stay in their order. */
export function changeAnnotation(comment: string, changes: Annotation): string {
  const old = takeAnnotation(comment).annotation ?? {}
  const keys = comment.match(/\w+(?="\s*:)/g) ?? []
  const order = Object.fromEntries(keys.map((name) => [name, undefined]))
  const written = writeAnnotation({ ...order, ...old, ...changes })
  if (written === writeAnnotation({ ...order, ...old })) return comment
  return written && (/^\s+/.exec(comment)?.[0] ?? ' ') + written
}

export function badAnnotation(title: string, fault: string): PleachError {
  return new PleachError(
    'invalid',
    `The pleach comment on ${quoted(title)} ${fault}. Correct the comment, or remove it.`,
  )
}
