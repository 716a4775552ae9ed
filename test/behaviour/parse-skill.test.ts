import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readYaml } from '../../src/adapters/services/yaml/read.js'
import { readFrontMatter } from '../../src/domain/skills/front-matter.js'
import { parseSkill } from '../../src/domain/skills/parse-skill.js'

describe.each([
  ['with', readYaml],
  ['without', undefined],
])('parseSkill %s a YAML reader', (_, yaml) => {
  const parse = (header, folder = 'a') =>
    parseSkill(`---\n${header}\n---\n\nBody\n`, { folder, yaml })
  const withField = (field) => parse(`name: a\ndescription: Does it\n${field}`)

  it.each([
    ['Use when: it fails', 'Use when: it fails'],
    ["'The team's way'", "The team's way"],
    ["It's ours", "It's ours"],
    ['"Say \\"hi\\""', 'Say "hi"'],
    ['>-\n  One\n  two', 'One two'],
    ['|\n  One\n\n  two', 'One two'],
    ['One\n  two: three', 'One two: three'],
    ['[beta] One', '[beta] One'],
    ['007', '007'],
  ])('reads the description %j', (written, description) => {
    expect(parse(`name: a\ndescription: ${written}`)).toMatchObject({ description, body: 'Body' })
  })

  it('reads a BOM and CRLF, and keeps a rule in the body', () => {
    const raw = '\ufeff---\r\nname: a\r\ndescription: D\r\n---\r\nx\r\n---\r\ny\r\n'
    expect(parseSkill(raw, { yaml })).toMatchObject({ name: 'a', body: 'x\n---\ny', warnings: [] })
  })

  it('reads a no-break space after the colon', () => {
    expect(parse('name:\u00a0a\ndescription:\u00a0Does it').description).toBe('Does it')
  })

  it('keeps numbers as text', () => {
    expect(withField('metadata:\n  v: 1.10\n  id: 007').metadata).toEqual({ v: '1.10', id: '007' })
  })

  it.each([
    'Read Bash(git log:*)',
    'Read, Bash(git log:*)',
    '[Read, Bash(git log:*)]',
    '["Read", "Bash(git log:*)"]',
    '\n  - Read\n  - Bash(git log:*)',
  ])('reads the allowed tools %j', (tools) => {
    expect(withField(`allowed-tools: ${tools}`).allowedTools).toEqual(['Read', 'Bash(git log:*)'])
  })

  it.each(['', 'name: other\n'])('goes by its folder, with a warning, given %j', (name) => {
    expect(parse(`${name}description: D`)).toMatchObject({
      name: 'a',
      warnings: [expect.stringContaining("folder's name")],
    })
  })

  it('takes a name of 64 characters, and none longer', () => {
    expect(parse('description: D', 'a'.repeat(64)).name).toHaveLength(64)
    expect(() => parse('description: D', 'a'.repeat(65))).toThrow('cannot name a skill')
  })

  it('refuses a file with no front matter or no description', () => {
    expect(() => parseSkill('# Title', { yaml })).toThrow('no front matter')
    expect(() => parse('name: a')).toThrow('no description')
  })

  const bytes = (count) => 'é'.repeat(count >> 1) + 'x'.repeat(count % 2)
  const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n')
  it.each([
    ['description', 1024, (n) => parse(`name: a\ndescription: ${'😀'.repeat(n)}`)],
    ['license', 1024, (n) => withField(`license: ${bytes(n)}`)],
    ['compatibility', 1024, (n) => withField(`compatibility: ${bytes(n)}`)],
    ['metadata', 32, (n) => withField(`metadata:\n${lines(n, (at) => `  k${at}: v`)}`)],
    ['metadata', 4096, (n) => withField(`metadata:\n  k: ${bytes(n)}`)],
    ['allowed-tools', 64, (n) => withField(`allowed-tools:\n${lines(n, (at) => `  - T${at}`)}`)],
    ['allowed tool', 64, (n) => withField(`allowed-tools: ${bytes(n)}`)],
  ])('keeps the %s up to %i, and cuts one more with a warning', (what, cap, skillOf) => {
    expect(skillOf(cap).warnings).toEqual([])
    expect(skillOf(cap + 1)).toEqual({ ...skillOf(cap), warnings: [expect.stringContaining(what)] })
  })
})

it('reads plain lines just as the YAML parser does', () => {
  const value = fc.string({
    unit: fc.constantFrom(...Array.from('abé :#\'"-[]{},&*!|>%\\\t\u00a0\u2028😀')),
    maxLength: 8,
  })
  let plain = 0
  const property = fc.property(value, value, (name, description) => {
    const header = `name: a${name}\ndescription: b${description}\n`
    let wasAsked = false
    const { fields } = readFrontMatter(header, () => (wasAsked = true))
    if (wasAsked) return
    plain += 1
    const parsed = Object.entries(readYaml(header)).map(([key, text]) => [key, text.trimEnd()])
    expect(fields).toEqual(Object.fromEntries(parsed))
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
  expect(plain).toBeGreaterThan(300)
})
