export const ASCII = 128
const LONGEST = 4096

/** Most descriptions are ASCII, and a loop over bytes is much quicker than one over a string. */
export class AsciiReader {
  private readonly encoder = new TextEncoder()
  private readonly bytes = new Uint8Array(LONGEST)

  /** Good until the next call, and only as far as the text is long. None for a very long text. */
  asciiOf(text: string): Uint8Array | undefined {
    const { read, written } = this.encoder.encodeInto(text, this.bytes)
    return read === text.length && written === read ? this.bytes : undefined
  }
}
