import { parseJson, toJson } from '../core/index.js'

export const ASSET_PREFIX = 'pleach://assets/'

const MARKER = /^\[image ("(?:[^"\\]|\\.)*"), [\w/+]+, \d+ bytes: pleach:\/\/assets\/([\w-]+) \]$/

interface Image {
  readonly token: string
  readonly filename: string
  readonly content_type: string
  readonly size: number
}

export function imageUrl({ token }: Image): string {
  return ASSET_PREFIX + token
}

/** A message's content: its text as posted, then a line for each image. */
export function withMarkers(content: string, attached: readonly Image[]): string {
  return [...(content === '' ? [] : [content]), ...attached.map(markerOf)].join('\n')
}

/** An edit often starts from the content as it was read, markers and all. */
export function withoutMarkers(content: string, attached: readonly Image[]): string {
  const markers = new Set(attached.map(markerOf))
  return content
    .split('\n')
    .filter((line) => !markers.has(line))
    .join('\n')
}

function markerOf(image: Image): string {
  return `[image ${toJson(image.filename)}, ${image.content_type}, ${image.size} bytes: ${imageUrl(image)} ]`
}

/** The inverse of `withMarkers`, for a reader who has only the content. */
export function splitMarkers(content: string): {
  text: string
  images: Pick<Image, 'token' | 'filename'>[]
} {
  const lines = content.split('\n')
  const images = []
  for (let found; (found = MARKER.exec(lines.at(-1) ?? '')); lines.pop()) {
    const filename = parseJson(found[1] ?? '')
    if (typeof filename !== 'string') break
    images.unshift({ filename, token: found[2] ?? '' })
  }
  return { text: lines.join('\n'), images }
}
