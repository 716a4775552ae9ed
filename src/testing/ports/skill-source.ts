import assert from 'node:assert/strict'
import { expect } from 'vitest'
import type { Skill, SkillSource } from '../../ports/index.js'
import { noise } from '../store/needs.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

interface GivenSkill {
  readonly name: string
  readonly description: string
  readonly body: string
  /** By their names within the skill, with `/` between folders. */
  readonly assets: Readonly<Record<string, Uint8Array>>
}

/** A source that has no skills yet, and the means to change what lies behind it. */
export interface SkillSourceHarness {
  readonly source: SkillSource
  /** Adds the skill, or replaces the one of its name. */
  put(skill: GivenSkill): void | Promise<void>
  remove(name: string): void | Promise<void>
  /** Adds something that the source cannot read as a skill. Without it, that case is skipped. */
  putBroken?(name: string): void | Promise<void>
}

function skill(name: string, rest?: Partial<GivenSkill>): GivenSkill {
  return { name, description: `Use it for ${name}`, body: 'Do it.', assets: {}, ...rest }
}

async function namesIn(source: SkillSource): Promise<string[]> {
  return (await source.discover()).skills.map(({ name }) => name)
}

async function served(source: SkillSource, name: string): Promise<Skill> {
  const found = (await source.discover()).skills.find((one) => one.name === name)
  assert.ok(found, `The skill ${name} is not served`)
  return found
}

export const SKILL_SOURCE_CASES: Cases<SkillSourceHarness> = {
  async 'a source with nothing behind it has no skills'(create) {
    const { source } = await create()
    await expect(source.discover()).resolves.toEqual({ skills: [], skipped: [] })
  },

  async 'a skill is served whole'(create) {
    const harness = await create()
    const { name, description, body } = skill('deploy', {
      description: 'Größe: "계획" 😀',
      body: `# Steps\n\n---\n\n${'A long line é😀\n'.repeat(5000)}The end.`,
    })
    await harness.put({ name, description, body, assets: {} })

    const found = await served(harness.source, name)
    expect(found).toMatchObject({ description, assets: [], allowedTools: [], metadata: {} })
    expect(found.body.trim() === body, 'The body is cut or changed').toBe(true)
    expect(found.path).toMatch(/\S/)
  },

  async 'skills come once each, in the order of their names'(create) {
    const harness = await create()
    for (const name of ['b', 'a9', 'a-z', 'ab', 'a10', 'b']) await harness.put(skill(name))
    expect(await namesIn(harness.source)).toEqual(['a-z', 'a10', 'a9', 'ab', 'b'])
  },

  async 'discover gives what is there now'(create) {
    const harness = await create()
    await harness.put(skill('one'))
    await harness.put(skill('two'))
    expect(await namesIn(harness.source)).toEqual(['one', 'two'])

    await harness.put(skill('one', { body: 'Do it better.' }))
    await harness.remove('two')
    expect(await namesIn(harness.source)).toEqual(['one'])
    expect((await served(harness.source, 'one')).body).toContain('better')
  },

  async 'an asset is read exactly, and only by a name that the skill lists'(create) {
    const harness = await create()
    const bytes = noise(70_000)
    await harness.put(skill('one', { assets: { 'data/table.bin': bytes } }))
    await harness.put(skill('two', { assets: { 'own.bin': bytes } }))

    const found = await served(harness.source, 'one')
    expect(found.assets).toEqual(['data/table.bin'])
    const read = await found.readAsset('data/table.bin')
    expect(read && Buffer.compare(read, bytes), 'The asset is cut or changed').toBe(0)

    const unlisted = ['', 'data', 'own.bin', '../two/own.bin', 'data/./table.bin', 'constructor']
    for (const name of unlisted) {
      const length = found.readAsset(name).then((asset) => asset?.length)
      await expect(length, name).resolves.toBeUndefined()
    }
  },

  async 'a broken skill is reported, and the others are served'(create, skip) {
    const harness = await create()
    if (!harness.putBroken) return skip('Not checked: give the harness `putBroken`')
    await harness.putBroken('broken')
    await harness.put(skill('sound'))

    const discovery = harness.source.discover()
    await expect(discovery).resolves.toMatchObject({ skills: [{ name: 'sound' }], skipped: [{}] })
    expect((await discovery).skipped[0]?.reason).toMatch(/\S/)
  },

  async 'the stamp differs once a skill has come, changed or gone'(create, skip) {
    const harness = await create()
    const { source } = harness
    if (!source.stamp) return skip('Not checked: the source has no `stamp`')

    for (const [what, change] of Object.entries({
      came: () => harness.put(skill('one')),
      changed: () => harness.put(skill('one', { body: 'Do it better.' })),
      went: () => harness.remove('one'),
    })) {
      const before = await source.stamp()
      await change()
      expect(await source.stamp(), `After a skill ${what}`).not.toBe(before)
    }
  },
}

export function skillSourceContract(options: PortContractOptions<SkillSourceHarness>): void {
  declareSuite('skill source', SKILL_SOURCE_CASES, options)
}
