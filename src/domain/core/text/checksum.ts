const BASIS = 0x811c9dc5
const PRIME = 0x01000193

/** FNV-1a over UTF-16 units. It catches damage and tells calls apart; it keeps no secret. */
function fnv(text: string, basis: number): number {
  let hash = basis
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), PRIME)
  }
  return hash >>> 0
}

/** 32 bits, in up to seven characters. */
export function checksum(text: string): string {
  return fnv(text, BASIS).toString(36)
}

/** The checksum of texts that come one after another. */
export class RunningChecksum {
  private hash = BASIS

  add(text: string): void {
    this.hash = fnv(text, this.hash)
  }

  value(): string {
    return this.hash.toString(36)
  }
}

/** The length and 64 bits, for telling long texts apart without keeping them. */
export function fingerprint(text: string): string {
  let first = BASIS
  let second = 0x2545f491
  const { imul } = Math
  for (let index = 0, end = text.length; index < end; index++) {
    const unit = text.charCodeAt(index)
    first = imul(first ^ unit, PRIME)
    second = imul(second ^ unit, 0x9e3779b1)
  }
  return [text.length, first >>> 0, second >>> 0].map((part) => part.toString(36)).join('.')
}

export function seal(body: string): string {
  return `${body}.${checksum(body)}`
}

/** The body of a sealed text, or `undefined` when it was damaged. */
export function unseal(sealed: string): string | undefined {
  const body = sealed.slice(0, Math.max(0, sealed.lastIndexOf('.')))
  return seal(body) === sealed ? body : undefined
}
