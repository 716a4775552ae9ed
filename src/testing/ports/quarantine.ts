import assert from 'node:assert/strict'
import { expect } from 'vitest'
import type { Candidate, Quarantine, SkillSource } from '../../ports/index.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

export interface QuarantineHarness {
  /** It holds no drafts yet. */
  readonly quarantine: Quarantine
  /** Serves what is promoted, and nothing yet. */
  readonly source: SkillSource
}

const NAME = 'deploy'

function draft(body: string, name = NAME): string {
  return `---\nname: ${name}\ndescription: Ships it\n---\n${body}\n`
}

async function candidateIn(quarantine: Quarantine): Promise<Candidate> {
  const candidate = await quarantine.read(NAME)
  assert.ok(candidate, 'The draft is not in the quarantine')
  return candidate
}

/** Gives the digest under which it would be reviewed. */
async function put(quarantine: Quarantine, body: string): Promise<string> {
  await quarantine.write(NAME, draft(body))
  return (await candidateIn(quarantine)).digest
}

async function bodiesIn(source: SkillSource): Promise<string[]> {
  return (await source.discover()).skills.map(({ body }) => body.trim())
}

export const QUARANTINE_CASES: Cases<QuarantineHarness> = {
  async 'a draft that is not there is not listed, read, promoted or discarded'(create) {
    const { quarantine } = await create()
    await expect(quarantine.list()).resolves.toEqual([])
    await expect(quarantine.read(NAME)).resolves.toBeUndefined()
    await expect(quarantine.promote(NAME, 'digest')).resolves.toBe('missing')
    await expect(quarantine.discard(NAME)).resolves.toBe(false)
  },

  async 'a draft is read back exactly, and is not served'(create) {
    const { quarantine, source } = await create()
    const text = draft(' é😀\r\n'.repeat(10_000))
    const path = await quarantine.write(NAME, text)

    const { bytes, ...rest } = await candidateIn(quarantine)
    expect(rest).toMatchObject({ path, strays: [] })
    expect(Buffer.compare(bytes, Buffer.from(text)), 'The draft is cut or changed').toBe(0)
    expect(await bodiesIn(source)).toEqual([])
  },

  async 'a draft replaces the one of its name, and its digest follows its bytes'(create) {
    const { quarantine } = await create()
    const first = await put(quarantine, 'One')
    expect(await put(quarantine, 'Two')).not.toBe(first)
    expect(await put(quarantine, 'One')).toBe(first)
    expect(await quarantine.list()).toEqual([NAME])
  },

  async 'a discard takes away that draft alone'(create) {
    const { quarantine } = await create()
    for (const name of [NAME, `${NAME}-2`]) await quarantine.write(name, draft('One', name))

    expect(await quarantine.discard(NAME)).toBe(true)
    expect(await quarantine.read(NAME)).toBeUndefined()
    expect(await quarantine.list()).toEqual([`${NAME}-2`])
  },

  async 'a promoted draft is served, and leaves the quarantine'(create) {
    const { quarantine, source } = await create()
    expect(await quarantine.promote(NAME, await put(quarantine, 'One'))).toHaveProperty('path')
    expect(await bodiesIn(source)).toEqual(['One'])
    expect(await quarantine.list()).toEqual([])
  },

  async 'a draft that changed after its review is not promoted, and stays'(create) {
    const { quarantine, source } = await create()
    const reviewed = await put(quarantine, 'One')
    const digest = await put(quarantine, 'Two')

    expect(await quarantine.promote(NAME, reviewed)).toBe('changed')
    expect(await bodiesIn(source)).toEqual([])
    expect(await candidateIn(quarantine)).toMatchObject({ digest })
  },

  async 'a draft never replaces a served skill, and stays'(create) {
    const { quarantine, source } = await create()
    await quarantine.promote(NAME, await put(quarantine, 'One'))
    const digest = await put(quarantine, 'Two')

    expect(await quarantine.promote(NAME, digest)).toBe('taken')
    expect(await bodiesIn(source)).toEqual(['One'])
    expect(await candidateIn(quarantine)).toMatchObject({ digest })
  },

  async 'of two promotions at once, one wins'(create) {
    const { quarantine, source } = await create()
    const digest = await put(quarantine, 'One')

    const outcomes = await Promise.all([1, 2].map(() => quarantine.promote(NAME, digest)))
    expect(outcomes.filter((outcome) => typeof outcome === 'object')).toHaveLength(1)
    expect(await bodiesIn(source)).toEqual(['One'])
  },
}

export function quarantineContract(options: PortContractOptions<QuarantineHarness>): void {
  declareSuite('quarantine', QUARANTINE_CASES, options)
}
