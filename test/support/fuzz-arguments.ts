import { parametersOf } from '../../src/domain/core/commands/parameters.js'
import { seal, unseal } from '../../src/domain/core/text/checksum.js'
import { mutateFile, mutateJson, mutateText, NUMBERS, TEXTS, wild } from './fuzz-dice.js'
import { jsonFile, script } from './scripts.js'
import { beads } from './tracker-files.js'

const ACTORS = ['owner', 'builder', 'guest', 'bot', 'editor', '2']
const WORDS = ['Launch', 'needle', 'hedge', 'long', 'Ask @builder and @bot', 'Plan\n\nMore']

/** Texts that mean something to a parameter, by the pattern of its name. */
const LIKELY = [
  [/^(actor|for|to|assignee|.*agent)$/, ACTORS],
  [/^name$/, ['notes', 'notes', 'job', 'shop', 'a.txt', 'fresh', 'other']],
  [/(^|_)ids?$|^(blocked_by|run|step|version)$/, ['1', '1', '2', '3', '7', '9', '1,2', [8, 9]]],
  [/^(wait|expires)$/, ['1s', '30d']],
  [/^(input|answer|body)$/, ['{}', '"Yes"', 'Be brief.']],
  [/^script$/, ['job']],
  [/^kind$/, ['script', 'connection', 'store', 'trigger']],
  [/^connection$/, ['shop']],
  [/^path$/, ['/orders', 'orders?a=1']],
  [/^method$/, ['GET', 'POST']],
  [/^store$/, ['out']],
  [/^(data|filename)$/, [btoa('<svg xmlns="http://www.w3.org/2000/svg"/>')]],
  [/^schedule$/, ['0 9 * * 1', '*/5 1-3 31 2 *', '@daily']],
  [/^timezone$/, ['UTC', 'Asia/Seoul']],
  [/^updated_since$/, ['2025-01-01T00:00:00Z']],
  [/^email$/, ['a@example.com']],
  [/^markdown$/, ['# Plan\n\n- [ ] One\n  - [x] Two']],
  [/^tool_name$/, ['search', 'creative_trash', 'tick']],
  [/^url$/, ['pleach://assets/fixture-0000000000000001']],
  [/^token$/, ['fixture-0000000000000001']],
] as const

export const SCRIPT_FOLDER = [
  script('job', 'return ctx.ask("Go?")'),
  jsonFile('connections/shop', { base_url: 'https://shop.example.com', headers: { A: 'b' } }),
  jsonFile('stores/out', { description: 'Reports' }),
  jsonFile('triggers/hook', { on: 'webhook', script: 'job' }),
  jsonFile('triggers/said', { on: 'message', script: 'job', topic_id: 1, contains: 'needle' }),
  jsonFile('triggers/done', { on: 'completed', script: 'job', under: 7 }),
  jsonFile('triggers/daily', { on: 'cron', script: 'job', schedule: '0 9 * * *', input: [1] }),
]

export function mutateFolder(dice, files) {
  const at = dice.below(files.length)
  const { path, content } = files[at]
  return files.with(
    at,
    dice.chance(0.1)
      ? { path: mutateText(dice, path), content }
      : { path, content: mutateFile(dice, content) },
  )
}

/** A cursor that is damaged, or that has a good seal on contents that no page gave. */
export function mutateCursor(dice, cursor: string) {
  const body = unseal(cursor) ?? ''
  if (dice.chance(0.15)) return mutateText(dice, cursor)
  const json = Buffer.from(body, 'base64url').toString()
  if (json.startsWith('[{')) {
    const changed = JSON.stringify(mutateJson(dice, JSON.parse(json)))
    return seal(Buffer.from(changed).toString('base64url'))
  }
  const parts = body.split('.')
  const part = dice.chance(0.5) ? dice.below(12) : dice.pick(NUMBERS)
  return seal(parts.with(dice.below(parts.length), part.toString(dice.pick([10, 36]))).join('.'))
}

/** Makes arguments from a command's own parameters, and from what earlier answers held. */
export function argumentMaker(dice) {
  const heard = new Map()

  function text(key) {
    const known = heard.get(key)?.slice(-4)
    const likely = LIKELY.find(([pattern]) => pattern.test(key))?.[1]
    return dice.pick(known && (!likely || dice.chance(0.7)) ? known : (likely ?? WORDS))
  }

  function value(key, parameter, wildness) {
    const isOdd = dice.chance(wildness)
    if (isOdd && dice.chance(0.25)) return wild(dice)
    if (parameter.enum) return dice.pick(parameter.enum)
    if (key === 'files') {
      const files = dice.pick([SCRIPT_FOLDER, beads({ id: 'a' }, { id: 'b', after: ['a'] })])
      return isOdd ? mutateFolder(dice, files) : files
    }
    switch (parameter.type) {
      case 'boolean':
        return dice.chance(0.5)
      case 'integer':
      case 'number':
        if (isOdd) return dice.pick(NUMBERS)
        return key === 'max_chars' ? 300 + dice.below(1500) : 1 + dice.below(dice.pick([1, 3, 16]))
      case 'array':
        return Array.from({ length: 1 + dice.below(3) }, () => value('', parameter.items, wildness))
      case 'object':
        return object(parameter, wildness)
      default:
        if (!isOdd) return text(key)
        return dice.chance(0.6) ? dice.pick(TEXTS) : mutateText(dice, String(text(key)))
    }
  }

  function object({ properties = {}, required = [] }, wildness) {
    const share = dice.pick([0.1, 0.25, 0.5])
    const entries = Object.entries(properties)
      .filter(([key]) =>
        required.includes(key) ? !dice.chance(wildness / 20) : dice.chance(share),
      )
      .map(([key, parameter]) => [key, value(key, parameter, wildness)])
    if (dice.chance(wildness / 20)) entries.push([dice.pick(TEXTS), wild(dice)])
    return Object.fromEntries(entries)
  }

  return {
    argumentsFor: (command) =>
      dice.chance(0.02) ? wild(dice) : object(parametersOf(command), dice.pick([0, 0.2, 0.5])),
    /** Keeps the secrets, digests and cursors of an answer, for later calls. */
    hear: (answer) => {
      const json = JSON.stringify(answer) ?? ''
      const found = /(token|secret|digest|stamp|cursor)":"([^"]+)|\/hooks\/([\w-]+)/g
      for (const [, key = 'token', one, hook] of json.matchAll(found))
        heard.set(key, [...(heard.get(key) ?? []), one ?? hook])
    },
  }
}
