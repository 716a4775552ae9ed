// The public surface, as one line for each thing that a user's program may rely on.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { SmartRouter } from 'hono/router/smart-router'
import { type Flag, GLOBAL_FLAGS } from '../src/adapters/frontends/cli/flags.js'
import { flagsOf, type Spelling } from '../src/adapters/frontends/cli/subcommand.js'
import { SUBCOMMANDS } from '../src/adapters/frontends/cli/subcommands/index.js'
import { listTools } from '../src/domain/workspace/index.js'
import { type Command, openWorkspace, TOKENS } from '../src/composition/index.js'
import { type Parameter, parametersOf } from '../src/domain/core/commands/parameters.js'
import { COMMANDS } from '../src/domain/workspace/catalog.js'
import { createHttpHandler } from '../src/entry-points/http.js'
import { EXIT_CODES } from '../src/ports/index.js'
import { entryPoints, exportsOf } from './entry-points.js'

export async function currentSurface(): Promise<string[]> {
  const all: readonly Command[] = COMMANDS
  const commands = all.filter(({ reach }) => reach !== 'local')
  const tools = (groups?: string[]) =>
    listTools(commands, { tools: groups }).map(({ name }) => name)

  const lines = [
    ...entryPoints().flatMap(({ specifier, source }) =>
      exportsOf(source).map(({ name, kind }) => `export ${specifier} ${kind} ${name}`),
    ),
    ...Object.keys(TOKENS).map((name) => `token ${name}`),
    ...commands.flatMap((command) =>
      parameterLines(`command ${command.name}`, parametersOf(command)),
    ),
    ...tools(['all']).map((name) => `tool ${name}`),
    ...tools().map((name) => `tool ${name} listed by default`),
    ...flagLines('terminal', GLOBAL_FLAGS),
    ...SUBCOMMANDS.flatMap(subcommandLines),
    ...(await routes()).map((route) => `route ${route}`),
    ...variables().map((name) => `variable ${name}`),
    ...Object.entries(EXIT_CODES).map(([code, exit]) => `refusal ${code} exits ${exit}`),
  ]
  return [...new Set(lines)].toSorted()
}

function parameterLines(path: string, parameter: Parameter): string[] {
  const { type, enum: choices = [], items, properties = {}, required = [] } = parameter
  return [
    `${path}: ${type}`,
    ...choices.map((choice) => `${path} = ${choice}`),
    ...(items ? parameterLines(`${path}[]`, items) : []),
    ...Object.entries(properties).flatMap(([key, one]) => parameterLines(`${path} ${key}`, one)),
    ...required.map((key) => `${path} ${key} required`),
  ]
}

function flagLines(path: string, flags: readonly Flag[]): string[] {
  return flags.flatMap(({ short, long, hidden, parameter }) => [
    ...(hidden ? [] : parameterLines(`${path} ${long}`, parameter)),
    ...(short ? [`${path} ${short} means ${long}`] : []),
  ])
}

function subcommandLines(subcommand: Spelling): string[] {
  const path = `terminal ${subcommand.words}`
  return [
    // Release 1's list calls a subcommand a form, and its lines must stay.
    `${path}: form`,
    ...Object.entries(subcommand.positionals ?? {}).flatMap(([key, label], at) => [
      `${path} #${at + 1}: ${key}`,
      ...(label.startsWith('[') ? [] : [`${path} #${at + 1} required`]),
    ]),
    ...flagLines(path, flagsOf(subcommand, COMMANDS)),
  ]
}

/** The HTTP handler does not list its routes, so they are noted as its router is given them. */
async function routes(): Promise<string[]> {
  const workspace = await openWorkspace({ store: 'memory:' })
  const found: string[] = []
  // oxlint-disable-next-line typescript/unbound-method -- it is only put back
  const { add } = SmartRouter.prototype
  SmartRouter.prototype.add = (method, path) => void found.push(`${method} ${path}`)
  try {
    createHttpHandler({ workspace })
  } finally {
    SmartRouter.prototype.add = add
    await workspace.close()
  }
  return found.filter((route) => !/^ALL |^GET \/console\//.test(route))
}

function variables(): string[] {
  return readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => readFileSync(join('src', name), 'utf8').match(/\bPLEACH_[A-Z_]+/g) ?? [])
}
