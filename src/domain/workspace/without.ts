import { PleachError } from '../../ports/index.js'
import { type Module, quoted } from '../core/index.js'

export function checkWithout(
  without: readonly string[],
  optional: readonly string[],
  modules: readonly Module[],
): void {
  const choice = `Only ${optional.join(' and ')} can be turned off.`
  if (!Array.isArray(without))
    throw new PleachError('invalid', `without takes a list of modules' names. ${choice}`)

  for (const name of without.map(String)) {
    if (optional.includes(name)) continue
    const cause = modules.some((module) => module.name === name)
      ? `pleach cannot work without its module ${name}.`
      : `without names ${quoted(name)}, which is no module of pleach.`
    throw new PleachError('invalid', `${cause} ${choice}`)
  }
}

/** What a module offers, and what it does of its own accord. */
const ACTIVE = [
  'attention',
  'start',
  'stop',
  'carryOn',
  'tick',
  'dueAt',
  'prefetch',
  'causeOf',
  'beforeWrite',
  'beforeCommit',
  'afterCommit',
  'resumeRun',
  'park',
] as const

/** All that is left of a module that is turned off: its rows, and what looks after them. */
export function turnedOff(module: Module): Module {
  const left = { ...module, commands: [], isOff: true }
  for (const member of ACTIVE) delete left[member]
  return left
}
