import { parseJson, toJson } from '../core/index.js'

export const ASSET_PREFIX = 'pleach://assets/'

/** As it is stored, or as a server shows it. Its groups: the start, the file's name and the token. */
const MARKER =
  /^(\[image ("(?:[^"\\]|\\.)*"), [\w/+]+, \d+ bytes: )(?:pleach:\/|https?:\/\/\S+)\/assets\/([\w-]+) \]$/

interface Image {
  readonly token: string
  readonly filename: string
  readonly content_type: string
  readonly size: number
}

export function imageUrl({ token }: Image, prefix = ASSET_PREFIX): string {
  return prefix + token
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
    .filter((line) => !markers.has(withPrefix(line, ASSET_PREFIX)))
    .join('\n')
}

/** The content, with `prefix` before the token of each marker at its end. */
export function withUrlsUnder(prefix: string | undefined, content: string): string {
  if (prefix === undefined || !content.endsWith(' ]')) return content

  const lines = content.split('\n')
  const first = lines.findLastIndex((line) => !MARKER.test(line)) + 1
  return lines
    .map((line, at) =>
      at >= first && line.includes(ASSET_PREFIX) ? withPrefix(line, prefix) : line,
    )
    .join('\n')
}

function withPrefix(line: string, prefix: string): string {
  const [, start, , token] = MARKER.exec(line) ?? []
  return start ? `${start}${prefix}${token} ]` : line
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
    const filename = parseJson(found[2] ?? '')
    if (typeof filename !== 'string') break
    images.unshift({ filename, token: found[3] ?? '' })
  }
  return { text: lines.join('\n'), images }
}
