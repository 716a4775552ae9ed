// Gives the built declarations what only the running commands know: their descriptions, as doc
// comments that an editor shows, and the list of them that `scope.call` is checked against.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

const DOMAIN = 'dist/domain'
const KNOWN_COMMANDS = join(DOMAIN, 'core/commands/known-commands.d.ts')
const EMPTY_LIST = /(interface BuiltInCommands \{)\s*\}/

/** As tsc writes a command: its name, and then its arguments up to a brace as deep as this line. */
const ARGUMENTS = /^( *)(.*\bCommand<"([\w-]+)", \{\n)((?:\1 +.*\n)+)/gm
/** The same for the operations of a batch, whose types are read from their schemas. */
const OPERATION = /^( *)((\w+): z\.ZodLazy<z\.ZodObject<\{\n)((?:\1 +.*\n)+)/gm
const PROPERTY = /^( +)(?:readonly )?['"]?([\w-]+)['"]?\??: /

export async function describeCommands() {
  const built = (path) => import(pathToFileURL(resolve(DOMAIN, path)).href)
  const { COMMANDS } = await built('workspace/catalog.js')
  const { parametersOf } = await built('core/commands/parameters.js')
  const { SCHEMAS } = await built('planning/edit/operations.js')
  const commands = new Map(COMMANDS.map((command) => [command.name, parametersOf(command)]))
  const operations = new Map(
    Object.entries(SCHEMAS).map(([action, input]) => [action, parametersOf({ input })]),
  )

  for (const name of readdirSync(DOMAIN, { recursive: true })) {
    if (name.endsWith('.d.ts'))
      rewrite(join(DOMAIN, name), (code) => described(code, ARGUMENTS, commands))
  }
  rewrite(join(DOMAIN, 'planning/edit/operations.d.ts'), (code) =>
    described(code, OPERATION, operations),
  )
  rewrite(KNOWN_COMMANDS, (code) => {
    if (!EMPTY_LIST.test(code)) throw new Error(`${KNOWN_COMMANDS} has no BuiltInCommands to fill.`)
    return code.replace(EMPTY_LIST, (_, start) => `${start}\n${COMMANDS.map(entryOf).join('')}}`)
  })
}

function rewrite(path, change) {
  const code = readFileSync(path, 'utf8')
  const changed = change(code)
  if (changed !== code) writeFileSync(path, changed)
}

function entryOf({ name, description }) {
  const type = `Extract<import('../../workspace/catalog.js').BuiltInCommand, { name: '${name}' }>`
  return `${comment('    ', description)}    '${name}': ${type};\n`
}

function described(code, pattern, parameters) {
  return code.replace(pattern, (whole, indent, head, name, body) =>
    parameters.has(name) ? indent + head + commented(body, parameters.get(name)) : whole,
  )
}

/** A property belongs to the nearest one above it that is indented less. */
function commented(body, root) {
  const owners = [{ depth: -1, parameter: root }]

  return body.replace(/.*\n/g, (line) => {
    const [, indent, key] = PROPERTY.exec(line) ?? []
    if (!key) return line

    while (owners.at(-1).depth >= indent.length) owners.pop()
    const owner = owners.at(-1).parameter
    const parameter = (owner?.items ?? owner)?.properties?.[key]
    owners.push({ depth: indent.length, parameter })
    return parameter?.description ? comment(indent, helpOf(parameter)) + line : line
  })
}

function helpOf({ description, default: usual }) {
  return usual === undefined ? description : `${description}\n@default ${JSON.stringify(usual)}`
}

function comment(indent, text) {
  // An `@name` in a sentence is no tag.
  const safe = text.replaceAll('*/', '*\\/').replace(/(?<= )@\w+/g, '`$&`')
  return `${indent}/** ${safe.replaceAll('\n', `\n${indent} * `)} */\n`
}
