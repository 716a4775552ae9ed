import { parametersOf } from '../../src/domain/core/commands/parameters.js'

/** The owner is refused these, so an agent's calls stand for them. */
const FOR_AGENTS = ['task_next', 'task_finish', 'task_heartbeat', 'session_mark']

const MOST_SHOWN = 8

/** What is wrong with a command, by its counted calls. Each line says what to do about it. */
export function faultsOf(command, all) {
  const calls = all.filter((call) => call.command === command)
  const grown = calls.filter(({ growth }) => growth.length > 0)
  return [...uncalled(command, calls), ...undeclared(command, grown), ...outdated(command, grown)]
}

/** A refused call asks next to nothing of the store, so its count shows nothing. */
function uncalled(command, calls) {
  const caller = FOR_AGENTS.includes(command.name) ? 'agent' : 'owner'
  const own = calls.filter(({ who }) => who === caller)
  const faultOf = (what, tried) =>
    tried.some(({ refusal }) => refusal === undefined)
      ? []
      : [
          `The ${caller} never called ${what} with success: ${tried[0]?.refusal} ` +
            'Give it sound arguments, and prepare what it needs, in test/support/growth-calls.ts.',
        ]

  const whole = faultOf(command.name, own)
  if (whole.length > 0) return whole

  const parameters = Object.entries(parametersOf(command).properties)
  return parameters.flatMap(([key, { enum: choices = [undefined] }]) =>
    choices.flatMap((choice) =>
      faultOf(
        `${command.name} with ${key}${choice ? ` ${choice}` : ''}`,
        own.filter(({ args }) => key in args && (choice === undefined || args[key] === choice)),
      ),
    ),
  )
}

function isCovered({ with: extent, given, narrowedBy = [] }, { on, args }) {
  const isGiven = (key) => key in args
  const isWide = extent === 'workspace' && !narrowedBy.some(isGiven)
  return (isWide || on === 'large') && (given?.some(isGiven) ?? true)
}

function undeclared({ name, grows }, grown) {
  const calls = grown.filter((call) => !grows || !isCovered(grows, call))
  if (calls.length === 0) return []

  const lines = calls.map(
    ({ by, on, args, growth }) =>
      `${by}, ${on} project, ${JSON.stringify(args).slice(0, 120)}: ${growth.join('; ')}`,
  )
  return [
    `${name} asks more of a larger store in ${calls.length} calls. Read by an index and with a limit, ` +
      'or if that is in its nature, say why in its `grows`.',
    ...lines.slice(0, MOST_SHOWN),
  ]
}

function outdated({ name, grows }, grown) {
  if (!grows) return []

  const on = grows.with === 'workspace' ? 'small' : 'large'
  const calls = grown.filter((call) => call.on === on && isCovered(grows, call))
  if (calls.length === 0)
    return [`${name} does not grow with the ${grows.with}. Remove its \`grows\`, or narrow it.`]
  return (grows.given ?? [])
    .filter((key) => !calls.some(({ args }) => key in args))
    .map((key) => `${name} does not grow with ${key}. Take it out of its \`grows.given\`.`)
}
