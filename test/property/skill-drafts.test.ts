import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { failsafeYaml } from '../../src/adapters/services/yaml/index.js'
import { DirDrafter, promote, readCandidate } from '../../src/entry-points/filesystem.js'
import { jaccard2Gram, parseSkill } from '../../src/domain/index.js'
import { candidateText, DRAFT, projectInMemory } from '../support/skill-drafts.js'
import { refusalOf } from '../support/workspace.js'

const RUNS = { seed: 5, numRuns: 300 }
const madeOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 })

test('jaccard2Gram is symmetric, bounded, blind to case and spacing, and as a naive one', () => {
  const flat = (text) => text.toLowerCase().split(/\s/).filter(Boolean).join(' ')
  const pairs = (text) =>
    Array.from(flat(text)).flatMap((one, at, all) => (at ? [all[at - 1] + one] : []))
  const naive = (a, b) => {
    const all = [...new Set([...pairs(a), ...pairs(b)])]
    if (all.length === 0) return Number(flat(a) === flat(b))
    return (
      all.filter((pair) => pairs(a).includes(pair) && pairs(b).includes(pair)).length / all.length
    )
  }
  const text = madeOf('a', 'B', 'b', 'é', '語', '😀', '😁', ' ', '\n')
  const property = fc.property(text, text, (a, b) => {
    const score = jaccard2Gram(a, b)
    expect(score).toBe(naive(a, b))
    expect(score >= 0 && score <= 1).toBe(true)
    expect(jaccard2Gram(b, a)).toBe(score)
    expect(jaccard2Gram(a.toUpperCase().replaceAll(' ', ' \t\n'), b)).toBe(score)
  })
  fc.assert(property, RUNS)
})

test('an accepted draft reads back the same, adds no front matter, and can be promoted', async () => {
  const yaml = await failsafeYaml.reader()
  const awkward = [
    'a',
    ' ',
    '"',
    "'",
    '\\',
    ': ',
    ' #',
    '---',
    '...',
    '|',
    '&a',
    '{',
    '😀',
    '\ufeff',
    '\uffff',
    '\u00a0',
    'origin: x',
  ]
  const line = madeOf(...awkward).map((text) => `${text}x`.trim())
  const breaks = fc.constantFrom('\n', '\r', '\x85', '\u2028', '\n---\n', '\nlicense: ')
  const name = fc.constantFrom('deploy', '007', 'null', '1e3', 'a_b-c')
  const body = madeOf(...awkward, '\n', '\n---\n', '\t').filter((text) => text.trim() !== '')

  const property = fc.asyncProperty(
    name,
    line,
    fc.option(breaks),
    body,
    async (name, line, gap, body) => {
      const disk = projectInMemory()
      const description = gap ? `${line}${gap}end` : line
      const { path } = await new DirDrafter(disk.held, [], { fs: disk.fs }).draft({
        name,
        description,
        body,
      })
      const text = disk.files()[path]
      const kept = description.replace(/[\n\r\x85\u2028]/g, ' ')

      for (const options of [{}, { yaml }])
        expect(parseSkill(text, options)).toMatchObject({
          name,
          description: kept,
          body,
          warnings: [],
        })
      expect(parse(text.split(/^---$/m)[1])).toEqual({
        name,
        description: kept,
        metadata: { origin: 'model', drafted_at: expect.any(String) },
      })
      expect(await promote(disk.held, disk.served, name, disk)).toBe(
        `${disk.served}/${name}/SKILL.md`,
      )
    },
  )
  await fc.assert(property, { ...RUNS, numRuns: 150 })
})

test('a name with any part of a path is refused everywhere, and changes no file', async () => {
  const part = madeOf('..', '/', 'deploy')
  const name = fc.tuple(part, fc.constantFrom('/', '\\', '.', '\0', '\n', ':'), part)
  const property = fc.asyncProperty(
    name.map((parts) => parts.join('')),
    async (name) => {
      const disk = projectInMemory()
      disk.write(`${disk.project}/.pleach/deploy/SKILL.md`, candidateText())
      const before = disk.files()
      for (const call of [
        () => new DirDrafter(disk.held, [], { fs: disk.fs }).draft({ ...DRAFT, name }),
        () => readCandidate(disk.held, name, disk),
        () => promote(disk.held, disk.served, name, disk),
      ])
        expect((await refusalOf(call())).code).toBe('invalid')
      expect(disk.files()).toEqual(before)
    },
  )
  await fc.assert(property, { ...RUNS, numRuns: 60 })
})
