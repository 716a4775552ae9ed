// As published, the MCP SDK builds some 300 schemas before its first answer, which slows the server's
// start by a tenth, and it uses a few dozen. In the program's bundle each is built when it is first
// used. What they accept does not change, and the build fails if a new version is laid out otherwise.
import { readFileSync } from 'node:fs'

/** What the SDK gets in place of a JSON Schema validator and of tracing. The program uses neither. */
const STAND_INS = {
  '@modelcontextprotocol/server/_shims': `
    export const { process } = globalThis
    export class DefaultJsonSchemaValidator {}`,
  '@opentelemetry/api': `export let SpanKind, SpanStatusCode, context, defaultTextMapSetter,
    isSpanContextValid, metrics, propagation, trace`,
}

const SHARED_SCHEMAS = /@modelcontextprotocol[\\/]core[\\/]dist[\\/]schemas-[\w-]+\.mjs$/
const REVISIONS = /@modelcontextprotocol[\\/]server[\\/]dist[\\/]src-[\w-]+\.mjs$/

export const lightenMcp = {
  name: 'lighten-mcp',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^@/ }, ({ path, importer }) =>
      path in STAND_INS && importer.includes('@modelcontextprotocol')
        ? { path, namespace: 'mcp-stand-in' }
        : undefined,
    )
    onLoad({ filter: /^/, namespace: 'mcp-stand-in' }, ({ path }) => ({
      contents: STAND_INS[path],
    }))

    onLoad({ filter: SHARED_SCHEMAS }, ({ path }) => ({
      contents: markPure(readFileSync(path, 'utf8')),
    }))
    onLoad({ filter: REVISIONS }, ({ path }) => ({
      contents: failSooner(deferRevisions(readFileSync(path, 'utf8'))),
    }))
  },
}

/** Lets esbuild leave out the shared schemas that nothing uses. */
function markPure(source) {
  // Each ends with the first semicolon that ends a line which is not indented.
  const declaration = /^const (\w+Schema) = ([^]*?)(?<=^\S.*);$/gm
  return replace(source, declaration, 'const $1 = /* @__PURE__ */ (() => $2)();')
}

/** One function builds all the schemas of a revision, and a table then names those of each method. */
function deferRevisions(source) {
  const deferred = replace(source, /^function build(?:\$\d)?\(\) \{$[^]*?^\}$/gm, deferSchemas)
  return replace(
    deferred,
    /^\t{3}(\w+|"[\w/]+"): (s\.\w+Schema)(,?)$/gm,
    'get $1() { return $2 }$3',
  )
}

/** Each `const` becomes a function that keeps its result, and each that is given out a getter. */
function deferSchemas(builder) {
  const name = String.raw`\w+Schema(?:\$\d)?`
  const declaration = new RegExp(String.raw`^\tconst (${name}) = `, 'gm')
  const declared = new Set(Array.from(builder.matchAll(declaration), ([, one]) => one))

  const use = new RegExp(String.raw`(?<![\w$]|const |[^.]\.)${name}(?![\w$:])`, 'g')
  const called = replace(builder, use, (one) => (declared.has(one) ? `${one}()` : one))
  const end = called.lastIndexOf('\n\treturn {')

  // Each ends where the next begins, or the list ends.
  const givenOut = /^\t\t(?:(\w+): )?(([\w$]+)[^]*?)(?=,\n\t\t\w|\n\t\};)/gm
  return (
    replace(called.slice(0, end), declaration, 'let $1Made; const $1 = () => $1Made ??= ') +
    'const given = {};' +
    replace(
      called.slice(end),
      givenOut,
      (_, key, value, own) => `get ${key ?? own}() { return given.${key ?? own} ??= ${value} }`,
    )
  )
}

/** The key without which a message cannot be of that kind. */
const KINDS = {
  Request: 'method',
  Notification: 'method',
  ResultResponse: 'result',
  ErrorResponse: 'error',
}

/**
 * The SDK tells what a message is by trying each kind's schema, several times over. Each failure
 * leaves garbage that outlives a young collection, so a missing key is noticed first.
 */
function failSooner(source) {
  return replace(source, /^const isJSONRPC(\w+) = \(value\) => /gm, (start, kind) => {
    if (!KINDS[kind]) return start
    const hasNoId = kind === 'Notification' ? ' value.id === undefined &&' : ''
    return `${start}value?.${KINDS[kind]} !== undefined &&${hasNoId} `
  })
}

function replace(source, pattern, replacement) {
  const changed = source.replace(pattern, replacement)
  if (changed === source)
    throw new Error(`The MCP SDK no longer has ${pattern}. See ${import.meta.url}`)
  return changed
}
