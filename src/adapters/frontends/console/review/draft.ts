import { useMemo } from 'preact/hooks'
import type { LineComment } from '../../../../domain/attempts/index.js'
import { parseJson, quoted } from '../../../../domain/core/index.js'
import type { Place } from '../patch/patch.js'
import { Shared } from '../shared-value.js'

/** What a reviewer has typed about one commit: for each comment its file, its place, its text and that line's. */
type Entry = readonly [path: string, place: Place, text: string, line: string]

/** The comment on the whole change has no file. */
const WHOLE = ['', 0] as const

/** It is kept for as long as the tab, so a reload or a look at another page loses nothing. */
export class Draft {
  readonly entries: Shared<readonly Entry[]>

  constructor(private readonly key: string) {
    const kept = parseJson(sessionStorage.getItem(key) ?? '')
    this.entries = new Shared<readonly Entry[]>(Array.isArray(kept) ? kept.filter(isEntry) : [])
  }

  get comments(): string {
    return this.on(WHOLE[0]).get(WHOLE[1]) ?? ''
  }

  set comments(text: string) {
    this.put(...WHOLE, text)
  }

  get lineComments(): LineComment[] {
    return this.entries.value
      .filter(([path, , text]) => path !== WHOLE[0] && text.trim() !== '')
      .map(lineCommentOf)
  }

  on(file: string): Map<Place, string> {
    const own = this.entries.value.filter(([path]) => path === file)
    return new Map(own.map(([, place, text]) => [place, text]))
  }

  put(file: string, at: Place, text: string | undefined, line = ''): void {
    const others = this.entries.value.filter(([path, place]) => path !== file || place !== at)
    this.entries.set(text === undefined ? others : [...others, [file, at, text, line]])
    sessionStorage.setItem(this.key, JSON.stringify(this.entries.value))
  }

  forget(): void {
    sessionStorage.removeItem(this.key)
  }
}

export function useDraft(attempt: number, commit: string): Draft {
  const key = `pleach review ${location.pathname} ${attempt} ${commit}`
  return useMemo(() => new Draft(key), [key])
}

/** A removed line has no number in the reviewed commit, so the text quotes it. */
function lineCommentOf([path, line, text, content]: Entry): LineComment {
  if (line > 0) return { path, line, text }
  if (line === 0) return { path, text }
  const where = `On the removed line ${quoted(content.trim())} (${-line} of the old file)`
  return { path, text: `${where}: ${text}` }
}

function isEntry(value: unknown): value is Entry {
  return (
    Array.isArray(value) &&
    value.map((part) => typeof part).join() === 'string,number,string,string'
  )
}
