/** `fromCharCode` takes its bytes as arguments, of which a call has room for only so many. */
const CHUNK = 0x2000

export function toBase64(bytes: Uint8Array): string {
  let binary = ''
  // Spreading the bytes would walk an iterator, which takes several times as long.
  for (let at = 0; at < bytes.length; at += CHUNK)
    binary += String(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + CHUNK)))
  return btoa(binary)
}

/** It takes the URL-safe alphabet too. `undefined` when the text is neither. */
export function fromBase64(text: string): Uint8Array | undefined {
  try {
    const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'))
    const bytes = new Uint8Array(binary.length)
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at)
    return bytes
  } catch {
    return undefined
  }
}
