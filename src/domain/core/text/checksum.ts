const BASIS = 0x811c9dc5
const PRIME = 0x01000193

/** FNV-1a over UTF-16 units. It catches damage and tells calls apart; it keeps no secret. */
function fnv(text: string, basis: number, prime: number): number {
  let hash = basis
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), prime)
  }
  return hash >>> 0
}

/** 32 bits, in up to seven characters. */
export function checksum(text: string): string {
  return fnv(text, BASIS, PRIME).toString(36)
}

/** The checksum of texts that come one after another. */
export class RunningChecksum {
  private hash = BASIS

  add(text: string): void {
    this.hash = fnv(text, this.hash, PRIME)
  }

  value(): string {
    return this.hash.toString(36)
  }
}

/** The length and 64 bits, for telling long texts apart without keeping them. */
export function fingerprint(text: string): string {
  return `${text.length.toString(36)}.${checksum(text)}.${fnv(text, 0x2545f491, 0x9e3779b1).toString(36)}`
}

export function seal(body: string): string {
  return `${body}.${checksum(body)}`
}

/** The body of a sealed text, or `undefined` when it was damaged. */
export function unseal(sealed: string): string | undefined {
  const body = sealed.slice(0, Math.max(0, sealed.lastIndexOf('.')))
  return seal(body) === sealed ? body : undefined
}
