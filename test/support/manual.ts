import { readdirSync, readFileSync } from 'node:fs'

export const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]

const FENCED = /^(`{3,})(\w*)\n([^]*?)^\1$/gm

/** The code of a page's blocks in one language, in order. */
export function blocksOf(page: string, language: string) {
  return [...readFileSync(page, 'utf8').matchAll(FENCED)]
    .filter((match) => match[2] === language)
    .map((match) => match[3])
}

export const proseOf = (page: string) => readFileSync(page, 'utf8').replace(FENCED, '')
