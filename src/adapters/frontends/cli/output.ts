const STYLES = {
  bold: 1,
  dim: 2,
  red: 31,
  green: 32,
  yellow: 33,
  blue: 34,
  magenta: 35,
  cyan: 36,
} as const

export type Paint = Readonly<Record<keyof typeof STYLES, (text: string) => string>>

/** Controls but tab and line feed, and the marks that reverse the direction of what follows. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu
const CONTROL_PICTURES = 0x2400

/** Puts one visible character for each unsafe one, so that a budget still holds. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : '\ufffd'
  })
}

/** Standard output or standard error. */
export class Output {
  readonly isTerminal: boolean
  readonly width: number
  /** Each style makes its text printable first, so styled text never nests. */
  readonly paint: Paint

  constructor(private readonly stream: NodeJS.WriteStream) {
    const { NO_COLOR, FORCE_COLOR, TERM } = process.env
    this.isTerminal = stream.isTTY === true
    this.width = stream.columns || 100

    const isForced = FORCE_COLOR !== undefined && !['', '0', 'false'].includes(FORCE_COLOR)
    const hasColour = !NO_COLOR && (isForced || (this.isTerminal && TERM !== 'dumb'))
    const style = (code: number) => (text: string) =>
      hasColour && text !== '' ? `\x1b[${code}m${printable(text)}\x1b[0m` : printable(text)
    this.paint = {
      bold: style(STYLES.bold),
      dim: style(STYLES.dim),
      red: style(STYLES.red),
      green: style(STYLES.green),
      yellow: style(STYLES.yellow),
      blue: style(STYLES.blue),
      magenta: style(STYLES.magenta),
      cyan: style(STYLES.cyan),
    }

    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error
      // The reader has what it wanted, as with `| head`. A lost remark must not stop the work.
      if (stream === process.stdout) process.exit()
    })
  }

  /** Text that may hold anything that a user wrote. */
  text(text: string): void {
    this.raw(printable(text))
  }

  /** A file's content: as it is for a pipe, and printable for a terminal. */
  exact(content: string | Uint8Array): void {
    this.stream.write(this.isTerminal ? printable(Buffer.from(content).toString()) : content)
  }

  /** As `exact`, but it waits for a slow reader, so that a long output takes no memory. */
  pour(text: string): Promise<void> {
    return new Promise((resolve) => {
      this.stream.write(this.isTerminal ? printable(text) : text, () => resolve())
    })
  }

  /** Text that is safe already: JSON, or pieces that went through `paint` or `printable`. */
  raw(text: string): void {
    this.stream.write(`${text}\n`)
  }
}
