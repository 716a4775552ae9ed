import { YamlError } from '../../../ports/index.js'
import { isRecord } from '../../core/index.js'
import type { Comment, TrackerFile } from './item.js'
import { broken, type Fields, timeOf } from './values.js'

export type ReadYaml = (text: string) => unknown

export interface TaskFile {
  readonly fields: Fields
  readonly text: string
  readonly comments: readonly Comment[]
}

const MARKER = /^<!-- [A-Z_:]+:(?:BEGIN|END) -->[ \t]*(?:\n|$)/gm
const COMMENTS_BEGIN = '<!-- COMMENTS:BEGIN -->'
const COMMENTS_END = '<!-- COMMENTS:END -->'
const COMMENT_HEAD = /^((?:(?:author|created|index):.*\n+){1,3})---[ \t]*\n/m

/** `undefined` for a file with no front matter, such as a readme. */
export function readTaskFile(
  { path, content }: TrackerFile,
  readYaml: ReadYaml,
): TaskFile | undefined {
  const lines = content.split('\n')
  const start = lines.findIndex((line) => line.trim() !== '')
  if (lines[start]?.trim() !== '---') return undefined
  const end = lines.findIndex((line, at) => at > start && line.trimEnd() === '---')
  if (end === -1) throw broken(path, start + 1, 'opens front matter that no --- line closes')

  const front = lines
    .slice(start + 1, end)
    .map(quoteHandles)
    .join('\n')
  const { rest, comments } = takeComments(lines.slice(end + 1).join('\n'))
  const text = rest
    .replace(MARKER, '')
    .trim()
    .replace(/^## Description(?:\n+|$)/, '')
  return { fields: readFields({ path, content: front }, readYaml, start + 1), text, comments }
}

export function readFields(
  { path, content }: TrackerFile,
  readYaml: ReadYaml,
  linesBefore = 0,
): Fields {
  try {
    const fields = readYaml(content)
    if (!isRecord(fields)) return {}
    // The reader leaves every scalar as text, also YAML's words for nothing.
    return Object.fromEntries(
      Object.entries(fields).filter(
        ([name, value]) => name === 'title' || (value !== 'null' && value !== '~'),
      ),
    )
  } catch (error) {
    if (!(error instanceof YamlError)) throw error
    throw broken(path, linesBefore + error.line, `is not valid YAML (${error.message})`)
  }
}

/** Backlog.md takes `assignee: @sam`, although in YAML no plain text starts with `@`. */
function quoteHandles(line: string): string {
  if (!/^(?:assignee:|reporter:|\s*- @)/.test(line) || /["']/.test(line)) return line
  return line.replace(/(?<=[:,[-] ?)@[^,\]]*/g, (handle) => `"${handle.trimEnd()}"`)
}

function takeComments(body: string): { rest: string; comments: Comment[] } {
  const begin = body.lastIndexOf(COMMENTS_BEGIN)
  const end = body.indexOf(COMMENTS_END, begin)
  if (begin === -1 || end === -1) return { rest: body, comments: [] }

  const [unheaded = '', ...parts] = body
    .slice(begin + COMMENTS_BEGIN.length, end)
    .split(COMMENT_HEAD)
  const comments = [commentOf('', unheaded)]
  for (let at = 0; at < parts.length; at += 2)
    comments.push(commentOf(parts[at] ?? '', parts[at + 1] ?? ''))

  const before = body
    .slice(0, begin)
    .trimEnd()
    .replace(/(?:^|\n)## Comments$/, '')
  return { rest: before + body.slice(end + COMMENTS_END.length), comments }
}

function commentOf(head: string, text: string): Comment {
  return {
    author: /^author:(.*)/m.exec(head)?.[1]?.trim() ?? '',
    text: text
      .trim()
      .replace(/^---\n|(?:^|\n)---$/g, '')
      .trim(),
    createdAt: timeOf(/^created:(.*)/m.exec(head)?.[1]),
  }
}
