import type { Scope } from '../../core/index.js'
import {
  type Creative,
  descriptions,
  type HostData,
  hostDataOf,
  isLink,
  progressMark,
  see,
} from '../../tree/index.js'

/** A Creative after a change. */
export interface Changed extends HostData {
  readonly success: true
  readonly id: number
  readonly title: string
  readonly parent_id: number | null
  readonly progress: number
  readonly version: number
  readonly origin_id?: number
  readonly note?: true
  readonly warnings?: readonly string[]
}

export interface Described extends Changed {
  readonly description: string
  readonly description_html?: string
}

export async function changed(
  scope: Scope,
  node: Creative,
  content: Creative,
  warnings: readonly string[] = [],
): Promise<Changed> {
  const [seen] = await see(scope, [node])
  return { ...changedAt(seen?.parentId ?? null, node, content, warnings), ...hostDataOf(content) }
}

/** For a caller who knows already which parent may be named. */
export function changedAt(
  parentId: number | null,
  node: Creative,
  content: Creative,
  warnings: readonly string[],
): Changed {
  return {
    success: true,
    id: node.id,
    title: content.title,
    parent_id: parentId,
    progress: content.progress,
    version: content.version,
    ...(isLink(node) && { origin_id: node.origin_id }),
    ...(content.note && { note: true }),
    ...(content.external_id !== '' && { external_id: content.external_id }),
    ...(warnings.length > 0 && { warnings }),
  }
}

export async function withDescription(
  { tx, services }: Scope,
  answer: Changed,
  html = false,
): Promise<Described> {
  const contentId = answer.origin_id ?? answer.id
  const { text } = await descriptions.getKnown(tx, contentId)
  const rendered = html ? { description_html: await services.markdown.toHtml(text) } : {}
  return Object.assign({}, answer, { description: text }, rendered)
}

export function changedLine({ id, title, progress, note }: Changed): string {
  return `[${id}] ${title} (${progressMark({ note, progress })})`
}
