import { parametersOf } from '../../src/domain/core/commands/parameters.js'

/** The owner is refused these, so an agent's calls stand for them. */
const FOR_AGENTS = [
  'attempt_next',
  'attempt_heartbeat',
  'attempt_report',
  'task_next',
  'task_finish',
  'task_heartbeat',
  'session_mark',
]

/** What may differ by chance, such as the tidying of the log. A cliff adds `SIZE` or more. */
const SLACK = { calls: 10, rows: 50 }

const MOST_SHOWN = 8

/** What is wrong with a command, by its counted calls. Each line says what to do about it. */
export function faultsOf(command, all) {
  const calls = all.filter((call) => call.command === command)
  return [
    ...uncalled(command, calls),
    ...undeclared(command, calls),
    ...(command.grows ?? []).flatMap((growth) => outdated(command, growth, calls)),
  ]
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

export function isCovered({ with: extent, given, narrowedBy = [], forGuests }, { who, on, args }) {
  if (forGuests && who === 'owner') return false

  const isGiven = (key) => key in args
  const isWide = extent === 'workspace' && !narrowedBy.some(isGiven)
  return (isWide || on === 'large') && (given?.some(isGiven) ?? true)
}

const isIn = (place, { what }) => `${what}.`.includes(` ${place}.`)
const excuses = (growth, part) => growth.in?.some((place) => isIn(place, part)) ?? true

/** In words, or empty if the parts do not add up to more than the slack. */
function growthOf(parts) {
  const described = Object.entries(SLACK).flatMap(([unit, slack]) => {
    const more = parts.reduce((sum, part) => sum + part[unit], 0)
    const causes = parts.filter((part) => part[unit] > slack / 2).map(({ what }) => what)
    return more > slack ? [`${more} more ${unit} (${causes.join(', ')})`] : []
  })
  return described.join('; ')
}

function undeclared({ name, grows = [] }, calls) {
  const lines = calls.flatMap((call) => {
    const declared = grows.filter((growth) => isCovered(growth, call))
    const rest = growthOf(call.more.filter((part) => !declared.some((one) => excuses(one, part))))
    const args = JSON.stringify(call.args).slice(0, 120)
    return rest ? [`${call.by}, ${call.on} project, ${args}: ${rest}`] : []
  })
  if (lines.length === 0) return []

  return [
    `${name} asks more of a larger store in ${lines.length} calls. Read by an index and with a limit, ` +
      'or if that is in its nature, say why in its `grows`.',
    ...lines.slice(0, MOST_SHOWN),
  ]
}

function outdated({ name }, growth, calls) {
  const on = growth.with === 'workspace' ? 'small' : 'large'
  const covered = calls.filter((call) => call.on === on && isCovered(growth, call))
  const grown = covered.filter(({ more }) => growthOf(more.filter((part) => excuses(growth, part))))
  if (grown.length === 0)
    return [
      `${name} does not grow with the ${growth.with} as it says. Remove its \`grows\`, or narrow it.`,
    ]

  const needless = [
    ...(growth.given ?? []).filter((key) => !grown.some(({ args }) => key in args)),
    ...(growth.in ?? []).filter(
      (place) => !grown.some(({ more }) => growthOf(more.filter((part) => isIn(place, part)))),
    ),
  ]
  return needless.map((word) => `${name} does not grow by ${word}. Take that out of its \`grows\`.`)
}
