import { describe, expect, it } from 'vitest'
import { skillFolders } from '../../src/adapters/services/skill-folders/index.js'
import { candidateText, DRAFT, projectInMemory } from '../support/skill-drafts.js'
import { fakeClock, refusalOf, testWorkspace } from '../support/workspace.js'

const { name } = DRAFT
const IN_HOME = '/home/.pleach/skills/deploy/SKILL.md'

async function team(drafts = 'store') {
  const disk = projectInMemory()
  const clock = fakeClock()
  const skills = { ...skillFolders({ fs: disk.fs, project: disk.project, home: '/home' }), drafts }
  const owner = await testWorkspace({ skills, clock })
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const bot = owner.as('bot')
  const take = (step, args = {}) => owner.call(`skill_${step}`, { name, ...args })
  const draft = (body, more = {}) => bot.call('SkillDraft', { ...DRAFT, body, ...more })
  const stage = async (body) => {
    await draft(body)
    for (const step of ['evaluate', 'stage']) await take(step)
  }
  const inbox = async () =>
    bot.call('topic_messages', {
      topic_ids: (await bot.call('whoami')).system_topic_id,
      include_system: true,
    })
  const served = async () => (await owner.call('Skill', { name })).trim()
  return { disk, clock, owner, bot, take, draft, stage, inbox, served }
}

describe('a draft in the store', () => {
  it("with the name of the project's skill is said to be shadowed, to both", async () => {
    const { disk, take, draft, stage, inbox, served } = await team()
    disk.write(`${disk.served}/deploy/SKILL.md`, candidateText('Mine.', ''))
    expect((await draft('Theirs.')).warnings.join()).toContain('would not be served')
    await stage('Theirs.')

    expect(await take('compare')).toMatchObject({
      effect: 'shadowed',
      served: { text: 'Ship a release\n\nMine.' },
    })
    expect((await take('version')).warnings.join()).toContain('will still be served')

    const { serving, warnings } = await take('activate')
    expect(serving).toContain(disk.served)
    expect(warnings.join()).toContain('will still be served')
    expect(await served()).toBe('Mine.')
    expect(await inbox()).toContain('promoted, but shadowed')
  })

  it("hides a person's own skill, and says so", async () => {
    const { disk, take, stage, served } = await team()
    disk.write(IN_HOME, candidateText('Mine.', ''))
    await stage('Theirs.')
    expect(await take('compare')).toMatchObject({ effect: 'hides', needs_force: true })

    expect((await take('activate')).warnings.join()).toContain(IN_HOME)
    expect(await served()).toBe('Theirs.')
    expect((await take('archive')).serving).toContain(IN_HOME)
  })

  it('replaces only the version that was shown, and warns if it was a newer one', async () => {
    const { take, stage, served } = await team()
    for (const body of ['One.', 'Two.', 'Three.']) await stage(body)
    await take('activate', { version: 2 })

    const { stamp } = await take('compare', { version: 1 })
    await take('activate', { version: 3 })
    const refusal = await refusalOf(take('activate', { version: 1, stamp }))
    expect(refusal.error).toContain('changed after it was shown')
    expect(await served()).toBe('Three.')

    const { summary, effect } = await take('compare', { version: 1 })
    expect(effect).toBe('older')
    expect((await take('activate', { version: 1 })).warnings).toEqual([summary])
  })

  it('is said to predate the version that it would replace', async () => {
    const { clock, take, stage } = await team()
    for (const body of ['One.', 'Two.']) await stage(body)
    clock.advance(1000)
    await take('activate', { version: 1 })
    expect((await take('compare')).summary).toContain('may lack its changes')
  })

  it('is compared with waiting drafts of its name and of its kind', async () => {
    const { take, draft } = await team()
    await draft('Brew.', { name: 'tea', description: 'Make hot drinks' })
    await draft('Push.', { name: 'ship' })
    expect((await draft('One.')).warnings.join()).toContain('version 1 of ship')
    await draft('Two.')

    expect((await take('compare')).other_drafts).toMatchObject([
      { name, version: 1, text: expect.stringContaining('One.') },
      { name: 'ship' },
    ])
  })

  it('tells its agent each outcome, where a brief finds it', async () => {
    const { bot, take, draft, stage, inbox } = await team()
    await draft('One.')
    expect((await take('reject', { reason: 'Too thin' })).steps.at(-1).reason).toBe('Too thin')
    await stage('Two.')
    await take('activate')

    expect((await bot.call('brief', { format: 'json' })).unread).toMatchObject([
      { unread_count: 2 },
    ])
    expect(await inbox()).toMatch(/version 1 of deploy. It is rejected. Too thin[^]*It is promoted/)
  })
})

describe('a draft in quarantine', () => {
  it('tells its agent each outcome', async () => {
    const { take, draft, inbox } = await team('folder')
    await draft('One.')
    await take('discard', { reason: 'Too thin' })
    await draft('Two.')
    await take('promote', { digest: (await take('review')).digest })
    expect(await inbox()).toMatch(/It is rejected. Too thin[^]*It is promoted/)
  })

  it("stays its agent's when it is imported", async () => {
    const { take, draft } = await team('folder')
    await draft('One.')
    expect((await take('import')).owner).toBe('bot')
  })

  it('with a name in use is listed as such, and compared with that skill', async () => {
    const { disk, owner, take, draft } = await team('folder')
    disk.write(IN_HOME, candidateText('Mine.', ''))
    await draft('Theirs.')

    expect((await owner.call('skill_drafts')).drafts[0].problem).toContain('already exists')
    expect(await take('compare')).toMatchObject({ effect: 'taken', served: { source: IN_HOME } })
  })
})
