import { type FileEdit, lineEndOf } from './client.js'

export const MARK = 'pleach connect rewrites this file. Remove this line to keep your own edits.'

/** A file that is all ours while it holds `MARK`. An empty `content` removes it. */
export function ownFile(path: string, content: string): FileEdit {
  return {
    path,
    apply: (text) =>
      text === '' || text.includes(MARK) ? content.replaceAll('\n', lineEndOf(text)) : text,
  }
}
