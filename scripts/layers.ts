import { posix } from 'node:path'

/** The modules of the domain. Each may import only those before it. */
export const MODULES = [
  'core',
  'access',
  'tree',
  'topics',
  'dispatch',
  'approvals',
  'attempts',
  'questions',
  'planning',
  'sync',
  'team',
  'skills',
  'scripts',
  'events',
  'activity',
  'attention',
  'upkeep',
  'workspace',
]

/** What attention, upkeep and the workspace may know by name. The catalog alone lists the other modules. */
const GROUNDWORK = ['core', 'access', 'attention', 'upkeep']
const CATALOG = 'domain/workspace/catalog.ts'

/** It imports no code, so `pleach/client` can take it without the rest of its module. */
const STANDS_ALONE = 'domain/workspace/follow-events.ts'

const LAYERS = ['ports', 'domain', 'adapters', 'composition', 'entry-points', 'program', 'testing']

/** Beside the `kit` of all adapters and that of their kind, the only adapters that another may import. */
const BUILDS_ON: Record<string, string> = { sqlite: 'sql', postgres: 'sql', filesystem: 'memory' }

const IMPORT = /(?:^(?:import|export|\})[^'\n]*\bfrom |^import |\bimport\()'([^']+)'/gm
const NAMED_IMPORT = /^import (?:type )?\{([^}]*)\} from '([^']+)'/gm
const TABLE = /\bconst (\w+) = defineTable\(/g
const READS = 'get|getOne|getKnown|prefetch|find|first|count|search|scan|schema|decode'
const RAW_WRITE = /\b(?:tx|writer)\.(?:insert|update|delete|reserveIds)\(/
const IMPURE =
  /\b(Date\.now|new Date\(\)|Math\.random\(|setTimeout|setInterval|process\.|console\.|fetch\(|Buffer\b|crypto\.)/

/** The breaches of the layer rules in some sources, given by their paths under `src`. */
export function breachesOf(sources: ReadonlyMap<string, string>): string[] {
  const graph = new Map<string, string[]>()
  const breaches: string[] = []
  const tables = new Set(
    [...sources].flatMap(([file, source]) =>
      Array.from(source.matchAll(TABLE), ([, name]) => `${moduleOf(file)} ${name}`),
    ),
  )

  for (const [file, source] of sources) {
    const code = source.replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, '')
    const specifiers = Array.from(code.matchAll(IMPORT), ([, specifier = '']) => specifier)
    const local = specifiers.filter((specifier) => specifier.startsWith('.'))
    const targets = local
      .map((path) => resolve(file, path))
      .map((path) => (sources.has(`${path}x`) ? `${path}x` : path))
    graph.set(file, targets)

    const faults = [
      ...specifiers.filter((name) => !local.includes(name)).map((name) => packageFault(file, name)),
      ...targets.map((target) => importFault(file, target)),
      ...writeFaults(file, code, tables),
      file.startsWith('domain/') &&
        IMPURE.test(code) &&
        `uses ${IMPURE.exec(code)?.[0]}, not a port`,
    ]
    breaches.push(...faults.flatMap((fault) => (fault ? `${file} ${fault}` : [])))
  }
  return [...breaches, ...cyclesOf(graph)]
}

function resolve(file: string, specifier: string): string {
  return posix.join(posix.dirname(file), specifier).replace(/\.js$/, '.ts')
}

function moduleOf(file: string): string | undefined {
  return /^domain\/([^/]+)\//.exec(file)?.[1]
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
  const [layer = '', kind, part = ''] = file.split('/')
  const [targetLayer = '', targetKind, targetPart = ''] = target.split('/')
  if (LAYERS.indexOf(targetLayer) > LAYERS.indexOf(layer))
    return `imports ${target}, from a layer above`
  if (layer !== 'adapters' || targetLayer !== 'adapters') return moduleFault(file, target)

  const isAllowed =
    targetKind === 'kit' ||
    (kind === targetKind && [part, 'kit', BUILDS_ON[part]].includes(targetPart))
  return !isAllowed && `imports another adapter, ${target}`
}

function moduleFault(file: string, target: string): string | false {
  const [own, other] = [moduleOf(file), moduleOf(target)]
  // `pleach/domain` picks single files, so that it loads no more than it offers.
  if (other === undefined || other === own || file === 'domain/index.ts') return false
  if (own === undefined && target === STANDS_ALONE) return false
  if (target !== `domain/${other}/index.ts`) return `imports ${target}, past its module's index`
  if (own === undefined) return false

  if (!MODULES.includes(other) || MODULES.indexOf(other) >= MODULES.indexOf(own))
    return `imports ${target}, which MODULES does not put before it`
  const isGeneral = ['attention', 'upkeep', 'workspace'].includes(own) && file !== CATALOG
  return isGeneral && !GROUNDWORK.includes(other) && `names the feature ${other}; use a hook`
}

/** Another module's table may stand only before one of its reads, so that no alias hides a write. */
function writeFaults(file: string, code: string, tables: ReadonlySet<string>): string[] {
  const own = moduleOf(file)
  const body = code.replace(NAMED_IMPORT, '').replace(/'[^'\n]*'/g, "''")
  const foreign = [...code.matchAll(NAMED_IMPORT)].flatMap(([, names = '', specifier = '']) => {
    const owner = moduleOf(resolve(file, specifier))
    return Array.from(names.matchAll(/(\w+)(?: as (\w+))?/g))
      .filter(([, name]) => owner !== own && tables.has(`${owner} ${name}`))
      .map(([, name, alias = name]) => alias)
  })
  const isHandedOn = (name: string | undefined) =>
    new RegExp(
      `(?<![\\w.]|typeof |eventKind\\()${name}(?:\\s*\\.(?!(?:${READS})\\b)\\w|\\s*[,)\\]]|$)`,
      'm',
    ).test(body)

  const faults = foreign.filter(isHandedOn).map((name) => `may only read the table ${name}`)
  const isRaw =
    own !== undefined && !['core', 'upkeep', 'workspace'].includes(own) && RAW_WRITE.test(body)
  return isRaw ? [...faults, 'writes to the store past its tables'] : faults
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
