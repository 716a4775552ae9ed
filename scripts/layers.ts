import { posix } from 'node:path'

/** The subjects of the domain. Each may import only those before it. */
export const SUBJECTS = [
  'text',
  'storage',
  'commands',
  'actors',
  'access',
  'tree',
  'paging',
  'topics',
  'dispatch',
  'schedules',
  'triggers',
  'turns',
  'creatives',
  'retrieval',
  'import',
  'trackers',
  'approvals',
  'team',
  'search',
  'work',
  'browsing',
  'skills',
  'tokens',
  'files',
  'entities',
  'runs',
  'upkeep',
  'workspace',
]

const LAYERS = ['ports', 'domain', 'adapters', 'composition', 'testing']

/** The only adapters that may import another. */
const BUILDS_ON: Record<string, string> = { sqlite: 'sql', postgres: 'sql', filesystem: 'memory' }

const IMPORT = /(?:^(?:import|export|\})[^'\n]*\bfrom |^import |\bimport\()'([^']+)'/gm
const IMPURE =
  /\b(Date\.now|new Date\(\)|Math\.random\(|setTimeout|setInterval|process\.|console\.|fetch\(|Buffer\b|crypto\.)/

/** The breaches of the layer rules in some sources, given by their paths under `src`. */
export function breachesOf(sources: ReadonlyMap<string, string>): string[] {
  const graph = new Map<string, string[]>()
  const breaches: string[] = []

  for (const [file, source] of sources) {
    const code = source.replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, '')
    const specifiers = Array.from(code.matchAll(IMPORT), ([, specifier = '']) => specifier)
    const local = specifiers.filter((specifier) => specifier.startsWith('.'))
    const targets = local
      .map((path) => posix.join(posix.dirname(file), path).replace(/\.js$/, '.ts'))
      .map((path) => (sources.has(`${path}x`) ? `${path}x` : path))
    graph.set(file, targets)

    const faults = [
      ...specifiers.filter((name) => !local.includes(name)).map((name) => packageFault(file, name)),
      ...targets.map((target) => importFault(file, target)),
      file.startsWith('domain/') &&
        IMPURE.test(code) &&
        `uses ${IMPURE.exec(code)?.[0]}, not a port`,
    ]
    breaches.push(...faults.flatMap((fault) => (fault ? `${file} ${fault}` : [])))
  }
  return [...breaches, ...cyclesOf(graph)]
}

function packageFault(file: string, name: string): string | false {
  const [layer] = file.split('/')
  const isAllowed =
    layer === 'ports'
      ? false
      : layer === 'domain'
        ? name === 'zod'
        : layer === 'composition' || name !== 'inversify'
  return !isAllowed && `imports ${name}`
}

function importFault(file: string, target: string): string | false {
  const [layer = '', part = ''] = file.split('/')
  const [targetLayer = '', targetPart = ''] = target.split('/')
  if (LAYERS.indexOf(targetLayer) > LAYERS.indexOf(layer))
    return `imports ${target}, from a layer above`
  if (layer !== targetLayer || part === targetPart) return false

  if (layer === 'adapters')
    return BUILDS_ON[part] !== targetPart && `imports another adapter, ${target}`
  if (layer !== 'domain' || part === 'index.ts') return false
  const isEarlier =
    SUBJECTS.includes(targetPart) && SUBJECTS.indexOf(targetPart) < SUBJECTS.indexOf(part)
  return !isEarlier && `imports ${target}, which SUBJECTS does not put before it`
}

function cyclesOf(graph: ReadonlyMap<string, readonly string[]>): string[] {
  const cycles: string[] = []
  const finished = new Set<string>()
  const visit = (file: string, way: readonly string[]): void => {
    if (way.includes(file))
      cycles.push(`cycle: ${[...way.slice(way.indexOf(file)), file].join(' -> ')}`)
    if (way.includes(file) || finished.has(file)) return
    for (const target of graph.get(file) ?? []) visit(target, [...way, file])
    finished.add(file)
  }
  for (const file of graph.keys()) visit(file, [])
  return cycles
}
