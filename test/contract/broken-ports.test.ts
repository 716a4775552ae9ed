import { createHash, createHmac, randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { cronCalendar } from '../../src/adapters/services/calendar/index.js'
import { markdownIt } from '../../src/adapters/services/markdown/index.js'
import { fetchNetwork } from '../../src/adapters/services/network/index.js'
import { quickJs } from '../../src/adapters/services/quickjs/index.js'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { sha256 } from '../../src/adapters/services/system/digest.js'
import { keyVault } from '../../src/adapters/services/vault/index.js'
import { failsafeYaml } from '../../src/adapters/services/yaml/index.js'
import * as testing from '../../src/testing/index.js'
import { CALENDAR_CASES } from '../../src/testing/ports/calendar.js'
import { CLOCK_CASES } from '../../src/testing/ports/clock.js'
import { DIGEST_CASES } from '../../src/testing/ports/digest.js'
import { MARKDOWN_CASES } from '../../src/testing/ports/markdown.js'
import { NETWORK_CASES } from '../../src/testing/ports/network.js'
import { QUARANTINE_CASES } from '../../src/testing/ports/quarantine.js'
import { RANDOM_CASES } from '../../src/testing/ports/random.js'
import { SANDBOX_CASES } from '../../src/testing/ports/sandbox.js'
import { SKILL_EVALUATOR_CASES } from '../../src/testing/ports/skill-evaluator.js'
import { SKILL_SOURCE_CASES } from '../../src/testing/ports/skill-source.js'
import { VAULT_CASES } from '../../src/testing/ports/vault.js'
import { YAML_CASES } from '../../src/testing/ports/yaml.js'
import { folderQuarantine, folderSource, ourEvaluator } from '../support/skill-harnesses.js'

// Each row is a fault, the start of the case that has to catch it, and how to make the adapter.

/** The real adapter, with some of its methods replaced. */
const but = (real, changes) => Object.assign(Object.create(real), changes)

const clock = (changes) => () => but(systemClock, changes)
const CLOCKS = [
  ['counts in fractions', 'the time is in whole', clock({ now: () => Date.now() + 0.5 })],
  ['stands still', 'the time is in whole', clock({ now: () => 1000 })],
  ['sleeps without a turn', 'a loop of sleeps', clock({ sleep: async () => {} })],
  ['rejects when aborted', 'a sleep resolves', clock({ sleep: () => Promise.reject(new Error()) })],
]

const RANDOMS = [
  ['has 64 bits', 'a token has room', () => ({ token: () => randomBytes(8).toString('hex') })],
  ['pads base64', 'a token has room', () => ({ token: () => randomBytes(16).toString('base64') })],
  ['has a fixed seed', 'no token comes twice', (at = 0) => ({ token: () => sha256.of(`${at++}`) })],
]

const markdown = (changes) => () => but(markdownIt, changes)
const MARKDOWNS = [
  [
    'lets raw HTML through',
    'HTML has no raw tag',
    markdown({ toHtml: async (text) => text.replace('**a**', '<strong>a</strong>') }),
  ],
  [
    'knows no limits',
    'a limit may be',
    markdown({ parse: (text) => markdownIt.parse(text, { depth: 99, items: 99 }) }),
  ],
  [
    'knows no fences',
    'fenced code',
    markdown({ parse: (text, limits) => markdownIt.parse(text.replaceAll('```', ''), limits) }),
  ],
]

const yaml = (read) => () => ({
  reader: () => failsafeYaml.reader().then((real) => (text) => read(text, real)),
})
const YAMLS = [
  ['reads numbers', 'every scalar', yaml((text, real) => ({ ...real(text), a: 7 }))],
  [
    'gives undefined for nothing',
    'an empty document',
    yaml((text, real) => real(text) ?? undefined),
  ],
  ['throws its own error', 'text that is not YAML', yaml((text) => JSON.parse(text))],
]

const calendar = (next) => () => ({ next })
const next = (...args) => cronCalendar.next(...args)
const CALENDARS = [
  [
    'gives the same time again',
    'the next time',
    calendar((cron, zone, after) => next(cron, zone, after - 1)),
  ],
  ['knows only UTC', 'times are those', calendar((cron, _, after) => next(cron, 'UTC', after))],
  [
    'drops the seconds',
    'of six fields',
    calendar((cron, ...rest) => next(cron.replace(/^\d+/, '0'), ...rest)),
  ],
  [
    'fires twice in the repeated hour',
    'a time that the clocks skip',
    calendar(async (cron, zone, after) =>
      after === Date.parse('2024-10-27T00:30Z') ? after + 3_600_000 : next(cron, zone, after),
    ),
  ],
  [
    'looks only a year ahead',
    'a day that a month lacks',
    calendar((cron, zone, after) =>
      next(cron, zone, after).then((time) => (time - after < 366 * 86_400_000 ? time : undefined)),
    ),
  ],
  [
    'throws a plain error',
    'an expression or a zone',
    calendar((...args) => next(...args).catch(() => Promise.reject(new Error()))),
  ],
]

const digest = (of) => () => ({ of })
const DIGESTS = [
  [
    'has a new salt at each start',
    'a text has the same',
    (salt = randomBytes(9)) => ({
      of: (text) => createHmac('sha256', salt).update(text).digest('hex'),
    }),
  ],
  [
    'reads 72 bytes, like bcrypt',
    'texts that differ',
    digest((text) => sha256.of(text.slice(0, 72))),
  ],
  [
    'reads Latin-1',
    'texts that differ',
    digest((text) => createHash('sha256').update(text, 'latin1').digest('hex')),
  ],
  [
    'pads 32 bits',
    'a digest has room',
    digest((text) => sha256.of(text).slice(0, 8).padStart(64, '0')),
  ],
  [
    'gives raw bytes',
    'a digest is a key',
    digest((text) => createHash('sha256').update(text).digest('binary')),
  ],
  ['only encodes', 'a digest is a key', digest((text) => Buffer.from(text).toString('hex'))],
]

const real = keyVault({ key: 'a phrase' })
const vault = (changes) => () => but(real, changes)
const VAULTS = [
  [
    'only encodes',
    'the sealed text does not',
    vault({ seal: async (secret, context) => `v1.${btoa(context + secret)}` }),
  ],
  [
    'ignores the context',
    'it opens for no other',
    vault({ seal: (secret) => real.seal(secret, ''), open: (sealed) => real.open(sealed, '') }),
  ],
  ['has a new key at each start', 'another vault', () => keyVault({ key: crypto.randomUUID() })],
  [
    'takes 190 bytes, like RSA',
    'a secret comes back',
    vault({ seal: (secret, context) => real.seal(secret.slice(0, 190), context) }),
  ],
  [
    'passes on what is not sealed',
    'text that it did not',
    vault({ open: async (text, context) => (await real.open(text, context)) ?? text }),
  ],
]

const send = (...args) => fetchNetwork.send(...args)
const network = (change) => () => ({
  send: async (request, most) => change(await send(request, most), request, most),
})
const unlimited = (change) => () => ({
  send: async (request, most) => change(await send(request, Infinity), most),
})
const TOO_LONG = { failure: 'too long', maybeSent: true }
const NETWORKS = [
  [
    'follows redirects',
    'every status',
    network((answer, request, most) =>
      answer.status === 302
        ? send({ ...request, url: new URL(answer.headers.location, request.url).href }, most)
        : answer,
    ),
  ],
  [
    'tries again after 503',
    'every status',
    network((answer, request, most) => (answer.status === 503 ? send(request, most) : answer)),
  ],
  [
    'tries again after a break',
    'a connection that breaks',
    network((answer, request, most) => (answer.failure ? send(request, most) : answer)),
  ],
  [
    'says that nothing was sent',
    'a connection that breaks',
    network((answer) => ({ ...answer, maybeSent: false })),
  ],
  [
    'rejects',
    'a refused connection',
    network((answer) => (answer.failure ? Promise.reject(new Error()) : answer)),
  ],
  [
    'names the URL in a failure',
    'a refused connection',
    network((answer, { url }) => ({ ...answer, failure: `${url} failed` })),
  ],
  [
    'takes half of an answer',
    'half of an answer',
    network(() => ({ status: 200, headers: {}, body: 'half' })),
  ],
  [
    'keeps the case of headers',
    'the answer has its text',
    network((answer) => ({ ...answer, headers: { 'X-Trace': 'Ab' } })),
  ],
  [
    'cuts a long answer',
    'an answer may have',
    unlimited((answer, most) => ({ ...answer, body: answer.body.slice(0, most) })),
  ],
  [
    'counts characters',
    'an answer may have',
    unlimited((answer, most) => (answer.body.length > most ? TOO_LONG : answer)),
  ],
  [
    'measures when it has read all',
    'it stops reading',
    () => ({
      async send({ url }) {
        await (await fetch(url)).body.pipeTo(new WritableStream())
        return TOO_LONG
      },
    }),
  ],
  [
    'writes JSON anew',
    'the method, path',
    () => ({
      send: (request, most) =>
        send({ ...request, body: JSON.stringify(JSON.parse(request.body)) }, most),
    }),
  ],
]

const loading = (change) => () =>
  but(quickJs, { load: (start) => quickJs.load({ ...start, ...change(start) }) })
const rewriting = (from, to) => loading(({ source }) => ({ source: source.replace(from, to) }))
const machine = (changes) => () =>
  but(quickJs, {
    async load(start) {
      const loaded = await quickJs.load(start)
      onTestFinished(() => loaded.dispose())
      return {
        start: () => loaded.start(),
        answer: (outcome) => loaded.answer(outcome),
        dispose: () => loaded.dispose(),
        ...changes(loaded),
      }
    },
  })
const SANDBOXES = [
  ['checks nothing', 'check finds', () => but(quickJs, { check: async () => undefined })],
  ['reads the real clock', 'the time is the one', loading(() => ({ now: Date.now() }))],
  ['has real chance', 'random numbers', loading(() => ({ seed: crypto.randomUUID() }))],
  ['counts the lines of its wrapper', 'what a script throws', rewriting(/^/, '\n')],
  ['offers fetch', 'a script sees nothing', rewriting(/^/, 'globalThis.fetch = () => {};')],
  ['has no cap on memory', 'a script that takes too much', rewriting('2 ** 26', '1')],
  [
    'lets a script catch its time limit',
    'a script that never stops',
    rewriting('for (;;);', 'throw 1'),
  ],
  [
    'gives errors as values',
    'an answer settles',
    machine((loaded) => ({ answer: (outcome) => loaded.answer({ ...outcome, ok: true }) })),
  ],
  ['goes on when disposed of', 'a script that was disposed', machine(() => ({ dispose() {} }))],
]

const source = (changes) => () => {
  const harness = folderSource()
  return { ...harness, source: but(harness.source, changes(harness.source)) }
}
const discovering = (change) =>
  source((inner) => ({ discover: async () => change(await inner.discover()) }))
const eachSkill = (change) =>
  discovering((found) => ({
    ...found,
    skills: found.skills.map((skill) => ({ ...skill, ...change(skill) })),
  }))
const SKILL_SOURCES = [
  [
    'reads only once',
    'discover gives',
    source((inner, first) => ({ discover: () => (first ??= inner.discover()) })),
  ],
  [
    'sorts numbers by their value',
    'skills come once',
    discovering(({ skills }) => ({
      skills: skills.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })),
    })),
  ],
  [
    'gives up at a broken skill',
    'a broken skill',
    discovering((found) => (found.skipped.length > 0 ? Promise.reject(new Error()) : found)),
  ],
  ['hides a broken skill', 'a broken skill', discovering((found) => ({ ...found, skipped: [] }))],
  [
    'cuts a body',
    'a skill is served whole',
    eachSkill(({ body }) => ({ body: body.slice(0, 65_535) })),
  ],
  [
    'takes the name of an asset as a path',
    'an asset is read',
    eachSkill((skill) => ({ readAsset: (name) => skill.readAsset(posix.normalize(name)) })),
  ],
  [
    'stamps by counting',
    'the stamp differs',
    source((inner) => ({ stamp: async () => `${(await inner.discover()).skills.length}` })),
  ],
]

const quarantine = (changes) => () => {
  const harness = folderQuarantine()
  return { ...harness, quarantine: but(harness.quarantine, changes(harness.quarantine)) }
}
const promoting = (change) =>
  quarantine((inner) => ({
    promote: async (name, hash) => change(await inner.promote(name, hash), inner, name),
  }))
const QUARANTINES = [
  [
    'ignores the digest',
    'a draft that changed',
    quarantine((inner) => ({
      promote: async (name) => inner.promote(name, (await inner.read(name)).digest),
    })),
  ],
  ['lets both promotions win', 'of two promotions', promoting(() => ({ path: 'somewhere' }))],
  [
    'drops a draft whose name is taken',
    'a draft never replaces',
    promoting((outcome, inner, name) => inner.discard(name).then(() => outcome)),
  ],
  [
    'changes line ends',
    'a draft is read back',
    quarantine((inner) => ({
      write: (name, text) => inner.write(name, text.replaceAll('\r', '')),
    })),
  ],
  [
    'takes the length for a digest',
    'a draft replaces',
    quarantine((inner) => ({
      read: (name) =>
        inner.read(name).then((found) => ({ ...found, digest: `${found.bytes.length}` })),
    })),
  ],
  [
    'always says that it discarded',
    'a draft that is not there',
    quarantine(() => ({ discard: async () => true })),
  ],
]

const evaluator = (change) => () => {
  const harness = ourEvaluator()
  const evaluate = async (...args) => change(await harness.evaluator.evaluate(...args), ...args)
  return { ...harness, evaluator: { evaluate } }
}
const SKILL_EVALUATORS = [
  ['passes everything', 'an unfit version', evaluator(() => ({ passed: true, findings: [] }))],
  ['gives no reason', 'an unfit version', evaluator(({ passed }) => ({ passed, findings: [] }))],
  [
    'rejects in place of a verdict',
    'an unfit version',
    evaluator((verdict) => (verdict.passed ? verdict : Promise.reject(new Error()))),
  ],
  [
    'takes any warning for a failure',
    'a sound version',
    evaluator(() => ({ passed: false, findings: ['Alike'] })),
  ],
  [
    'reorders the inventory',
    'it changes neither',
    evaluator((verdict, _, inventory) => inventory.reverse() && verdict),
  ],
]

const SUITES = {
  Calendar: [CALENDAR_CASES, CALENDARS],
  Clock: [CLOCK_CASES, CLOCKS],
  Digest: [DIGEST_CASES, DIGESTS],
  Markdown: [MARKDOWN_CASES, MARKDOWNS],
  Network: [NETWORK_CASES, NETWORKS],
  Quarantine: [QUARANTINE_CASES, QUARANTINES],
  Random: [RANDOM_CASES, RANDOMS],
  Sandbox: [SANDBOX_CASES, SANDBOXES],
  SkillEvaluator: [SKILL_EVALUATOR_CASES, SKILL_EVALUATORS],
  SkillSource: [SKILL_SOURCE_CASES, SKILL_SOURCES],
  Vault: [VAULT_CASES, VAULTS],
  Yaml: [YAML_CASES, YAMLS],
}

describe.each(Object.entries(SUITES))('the suite of %s', (_, [cases, broken]) => {
  test.each(broken)('catches an adapter that %s', async (_, start, create) => {
    const [, check] = Object.entries(cases).find(([name]) => name.startsWith(start))
    // Not any error: a slip in the broken adapter itself must not count as a catch.
    const failure = await check(create).catch((error) => error)
    expect(`${failure?.name} ${failure?.message}`).toMatch(
      /^AssertionError|promise rejected|toSatisfy/,
    )
  })
})

/** Interfaces with methods that have no suite of their own, and why. */
const WITHOUT_SUITE = {
  Reader: 'A part of Store',
  Writer: 'A part of Store',
  MarkdownDocument: 'A part of Markdown',
  Skill: 'A part of SkillSource',
  Machine: 'A part of Sandbox',
  Schema: 'pleach implements it, and hands it to a store',
  Upgrade: 'pleach implements it, and hands it to a store',
  Git: 'It is not exported, so no host has an adapter. git.test.ts tests ours',
  Repository: 'A part of Git',
  Worktree: 'A part of Git',
}

/** The names of the exported types that are functions, or have one as a member. */
function portsIn(source) {
  return source
    .replace(/\/\*[^]*?\*\/|\/\/.*/g, '')
    .split(/^(?=\w)/m)
    .filter((declaration) => /[\w?>]\(|=>/.test(declaration))
    .flatMap((text) => /^export (?:interface|type|abstract class) (\w+)/.exec(text)?.[1] ?? [])
}

test('a port is found however it is declared, and plain data is not', () => {
  const source = [
    'export interface Mailer {\n  send?<T>(to: T): void\n}',
    'export interface Letter {\n  /** Of send(to). */\n  readonly to: (string | number)[]\n}',
    'export interface Meter {\n  readonly count: () => void\n}',
    'export type Logger = (line: string) => void',
  ]
  expect(portsIn(source.join('\n'))).toEqual(['Mailer', 'Meter', 'Logger'])
})

test('every port has a suite that is exported, in the manual and shown to bite, or a reason', () => {
  const declared = readdirSync('src/ports', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => portsIn(readFileSync(`src/ports/${file}`, 'utf8')))
  const ports = declared.filter((name) => !(name in WITHOUT_SUITE))
  expect(declared).toEqual(expect.arrayContaining(Object.keys(WITHOUT_SUITE)))
  expect(new Set(ports), 'Add a suite to SUITES, or a reason to WITHOUT_SUITE').toEqual(
    new Set([...Object.keys(SUITES), 'Store']),
  )

  for (const port of ports) {
    const suite = `${port[0].toLowerCase()}${port.slice(1)}Contract`
    expect(testing).toHaveProperty(suite)
    expect(readFileSync('docs/adapters.md', 'utf8')).toContain(`\`${suite}\``)
  }
})
