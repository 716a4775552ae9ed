import { type HunkData, type HunkTokens, markEdits, tokenize } from 'react-diff-view'
import bash from 'refractor/bash'
import c from 'refractor/c'
import { refractor } from 'refractor/core'
import cpp from 'refractor/cpp'
import csharp from 'refractor/csharp'
import css from 'refractor/css'
import go from 'refractor/go'
import java from 'refractor/java'
import javascript from 'refractor/javascript'
import json from 'refractor/json'
import jsx from 'refractor/jsx'
import markdown from 'refractor/markdown'
import markup from 'refractor/markup'
import python from 'refractor/python'
import ruby from 'refractor/ruby'
import rust from 'refractor/rust'
import sql from 'refractor/sql'
import toml from 'refractor/toml'
import tsx from 'refractor/tsx'
import typescript from 'refractor/typescript'
import yaml from 'refractor/yaml'

/** A grammar is regular expressions, which a long line of an agent's choosing can keep busy for minutes. */
const LONGEST_LINE = 400
/** The library fills in every line before the last that is shown. */
const LAST_LINE = 20_000

for (const grammar of [
  bash,
  c,
  cpp,
  csharp,
  css,
  go,
  java,
  javascript,
  json,
  jsx,
  markdown,
  markup,
  python,
  ruby,
  rust,
  sql,
  toml,
  tsx,
  typescript,
  yaml,
])
  refractor.register(grammar)
refractor.alias({
  javascript: ['cjs', 'mjs'],
  typescript: ['cts', 'mts'],
  c: 'h',
  cpp: ['cc', 'hpp'],
  rust: 'rs',
})

/** The colours of the syntax, and marks on the words that changed. */
export function coloursOf(hunks: HunkData[], path: string): HunkTokens | undefined {
  const isTame = ({ oldStart, newStart, changes }: HunkData) =>
    Math.max(oldStart, newStart) < LAST_LINE &&
    changes.every(({ content }) => content.length <= LONGEST_LINE)
  // With two patches for one file, the same numbers name different lines.
  const isInOrder = hunks.every((hunk, at) => hunk.oldStart > (hunks[at - 1]?.oldStart ?? -1))
  if (!isInOrder || !hunks.every(isTame)) return undefined

  const language = path.slice(path.lastIndexOf('.') + 1).toLowerCase()
  const enhancers = [markEdits(hunks, { type: 'line' })]
  if (!refractor.listLanguages().includes(language)) return tokenize(hunks, { enhancers })

  // The library expects an earlier refractor, which gave the nodes without their root.
  const highlight = (text: string) => refractor.highlight(text, language).children
  return tokenize(hunks, { enhancers, highlight: true, language, refractor: { highlight } })
}
