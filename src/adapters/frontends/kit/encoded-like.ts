import { encodingOf } from '../../../domain/core/index.js'

const BYTE_ORDER_MARK = '\ufeff'

/** A text in the encoding of a file's bytes, and with their byte order mark. */
export function encodedLike(model: Buffer | undefined, text: string): Buffer {
  const encoding = model ? encodingOf(model) : 'utf-8'
  const encode = (part: string): Buffer => {
    const bytes = Buffer.from(part, encoding === 'utf-8' ? 'utf8' : 'utf16le')
    return encoding === 'utf-16be' ? bytes.swap16() : bytes
  }

  const mark = encode(BYTE_ORDER_MARK)
  return encode(model?.subarray(0, mark.length).equals(mark) ? BYTE_ORDER_MARK + text : text)
}
