import { readFileSync } from 'node:fs'

const LIST = /^export (type )?\{([^}]*)\}/gm
const FUNCTION = /^export (?:async )?function (\w+)/gm

interface Export {
  readonly name: string
  readonly kind: 'type' | 'value'
}

/** What a program can import, each with the file that it is built from. */
export function entryPoints(): { specifier: string; source: string }[] {
  const { exports }: { exports: Record<string, string> } = JSON.parse(
    readFileSync('package.json', 'utf8'),
  )
  return Object.entries(exports)
    .filter(([, built]) => built.endsWith('.js'))
    .map(([path, built]) => ({
      specifier: `pleach${path.slice(1)}`,
      source: built.replace('./dist/', 'src/').replace(/js$/, 'ts'),
    }))
}

/** An entry point names each export, so that none becomes public by accident. */
export function exportsOf(source: string): Export[] {
  const code = readFileSync(source, 'utf8')
  const [other] = /^export .*/m.exec(code.replace(LIST, '').replace(FUNCTION, '')) ?? []
  if (other) throw new Error(`${source} has "${other}". Name each export in a list instead.`)

  const listed = [...code.matchAll(LIST)].flatMap(([, onlyTypes, list = '']) =>
    [...list.matchAll(/(type )?(?:\w+ as )?(\w+)/g)].map(([, isType, name = '']): Export => ({
      name,
      kind: onlyTypes || isType ? 'type' : 'value',
    })),
  )
  const functions = [...code.matchAll(FUNCTION)].map(([, name = '']): Export => ({
    name,
    kind: 'value',
  }))
  return [...listed, ...functions]
}
