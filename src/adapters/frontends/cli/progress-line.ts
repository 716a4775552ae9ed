import { type CallOptions, formatNumber } from '../../../domain/core/index.js'

const CLEAR_LINE = '\r\x1b[K'

export interface Screen {
  readonly isTTY?: boolean
  write(text: string): unknown
}

/** Keeps one line up to date while a call runs, and wipes it. Work that takes one step shows none. */
export async function withProgressLine<T>(
  screen: Screen,
  call: (options: CallOptions) => Promise<T>,
): Promise<T> {
  if (!screen.isTTY || process.env.TERM === 'dumb') return call({})

  let isShown = false
  try {
    return await call({
      onProgress({ stage, done, total }) {
        if (done === total && !isShown) return
        isShown = true
        const figures = `${stage} ${formatNumber(done)} of ${formatNumber(total)}`
        screen.write(`${CLEAR_LINE}${figures}${done === total ? ', saving' : ''}…`)
      },
    })
  } finally {
    if (isShown) screen.write(CLEAR_LINE)
  }
}
