import { resolve } from 'node:path'
import {
  isCallExpression,
  isFunctionDeclaration,
  isIdentifier,
  isObjectLiteralExpression,
} from 'typescript/ast/is'
import { API, TypeFlags } from 'typescript/sync'

// Most suggested calls come only with a rare refusal or a 201st row. So they are found in the
// source, and the compiler says what each argument may be.

/** The functions whose last arguments are a tool's name and, if there are any, its arguments. */
const TOOL_AT = { step: 1, unlistedStep: 2, moreLine: 0 }

/**
 * Each call that the domain can suggest, once for each type that an argument may have. `tool` is
 * undefined where the compiler cannot tell it.
 */
export function callsInSource() {
  const api = new API({ cwd: process.cwd() })
  try {
    const config = resolve('tsconfig.json')
    const [{ program, checker }] = api.createSnapshot({ openProjects: [config] }).getProjects()
    return (
      program
        .getSourceFileNames()
        .filter((name) => name.includes('/src/domain/'))
        // This one only wraps the calls that the others suggest.
        .filter((name) => !name.endsWith('/tools/suggestions.ts'))
        .flatMap((name) => {
          const file = name.slice(name.indexOf('/src/domain/') + 1)
          return sitesIn(program.getSourceFile(name)).flatMap((site) =>
            callsAt(checker, site).map((call) => ({ file, ...call })),
          )
        })
    )
  } finally {
    api.close()
  }
}

function sitesIn(node, found = []) {
  // These only pass on what their callers give them.
  if (isFunctionDeclaration(node) && Object.hasOwn(TOOL_AT, node.name?.text)) return found

  const callee = isCallExpression(node) && isIdentifier(node.expression) && node.expression.text
  if (Object.hasOwn(TOOL_AT, callee)) found.push([...node.arguments].slice(TOOL_AT[callee]))

  if (isObjectLiteralExpression(node)) {
    const valueOf = (key) => node.properties.find((one) => one.name?.text === key)?.initializer
    if (valueOf('tool')?.text && valueOf('arguments'))
      found.push([valueOf('tool'), valueOf('arguments')])
  }
  node.forEachChild((child) => void sitesIn(child, found))
  return found
}

function callsAt(checker, [toolNode, argsNode]) {
  const tools = membersOf(checker.getTypeAtLocation(toolNode)).map((type) =>
    type.isStringLiteralType() ? type.value : undefined,
  )
  const samples = argsNode ? samplesOf(checker, checker.getTypeAtLocation(argsNode)) : [{}]
  return tools.flatMap((tool) => samples.map((args) => ({ tool, arguments: args })))
}

function membersOf(type) {
  return type.isUnionType() ? type.getTypes() : [type]
}

function samplesOf(checker, whole) {
  return membersOf(whole).flatMap((type) => {
    if (type.flags & TypeFlags.Undefined) return []
    if (type.isStringLiteralType()) return [type.value]
    if (type.flags & TypeFlags.StringLike) return ['text']
    if (type.flags & TypeFlags.NumberLike) return [1]
    if (type.flags & TypeFlags.BooleanLike) return [true]
    if (checker.isArrayLikeType(type)) return [[]]
    // No schema takes null, so what is unknown fails too.
    if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return [null]

    const choices = checker
      .getPropertiesOfType(type)
      .map((property) => [property.name, samplesOf(checker, checker.getTypeOfSymbol(property))])
      .filter(([, values]) => values.length > 0)
    const most = Math.max(1, ...choices.map(([, values]) => values.length))
    return Array.from({ length: most }, (_, at) =>
      Object.fromEntries(choices.map(([key, values]) => [key, values[at % values.length]])),
    )
  })
}
