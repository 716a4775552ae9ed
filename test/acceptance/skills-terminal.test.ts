import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox, stepsIn } from '../support/program.js'
import { tempFolder } from '../support/workspace.js'
import { DRAFT, NOTES, putSkill } from './skill-files.js'

const { name, description } = DRAFT
const CANDIDATE = `.pleach/skills-quarantine/${name}`
const LIVE = `.pleach/skills/${name}`

async function drafted() {
  const box = sandbox()
  await box.run(['skills', 'draft', name, description, DRAFT.body])
  return { ...box, has: (path) => existsSync(join(box.folder, path)) }
}

test('promotion shows the whole draft, and takes silence for a no', async () => {
  const box = await drafted()
  const { stdout, stderr } = await box.run(`skills promote ${name}`)
  expect(stdout).toContain('origin: ')
  expect(stdout).toContain(DRAFT.body)
  expect(stderr).toContain('was not promoted')
  expect([box.has(CANDIDATE), box.has(LIVE)]).toEqual([true, false])

  await box.run(`skills reject ${name}`)
  expect(box.has(CANDIDATE)).toBe(false)
})

test('a candidate that is edited while the question is open is refused', async () => {
  const box = await drafted()
  const { code, stdout } = await box.shell(
    `(until grep -qs y/N asked; do sleep 0.1; done; echo More. >> ${CANDIDATE}/SKILL.md; echo y) |
      pleach skills promote ${name} --json 2> asked`,
  )
  expect(code).not.toBe(0)
  expect(JSON.parse(stdout).error).toContain('changed after it was shown')
  expect([box.has(CANDIDATE), box.has(LIVE)]).toEqual([true, false])
})

test.each([
  ['a script beside it', /run\.sh/, (at) => writeFileSync(join(at, CANDIDATE, 'run.sh'), 'true')],
  ['no provenance', /provenance/, (at) => putSkill(join(at, CANDIDATE, '..'), name)],
  ['a name that is taken', /already exists/, (at) => putSkill(join(at, '.claude/skills'), name)],
])('a candidate with %s is refused', async (_, reason, spoil) => {
  const box = await drafted()
  spoil(box.folder)
  expect((await box.json(`skills promote ${name} --yes`)).error).toMatch(reason)
  expect([box.has(CANDIDATE), box.has(LIVE)]).toEqual([true, false])
})

test('two promotions at once have one winner', async () => {
  const box = await drafted()
  // Neither is answered before both have asked.
  const promote = (log) =>
    box.shell(
      `(until grep -qs y/N a && grep -qs y/N b; do sleep 0.01; done; echo y) |
        pleach skills promote ${name} --json 2> ${log}`,
    )
  const runs = await Promise.all(['a', 'b'].map(promote))
  expect(runs.map(({ stdout }) => JSON.parse(stdout).code ?? 'won')).toEqual(
    expect.arrayContaining([expect.stringMatching(/conflict|not_found/), 'won']),
  )
  expect(readdirSync(join(box.folder, LIVE))).toEqual(['SKILL.md'])
})

test('pasted next steps make a version live, and a rollback brings back the one before', async () => {
  const box = sandbox()
  const shown = async () => (await box.run(`skills show ${name}`)).stdout.trim()
  for (const body of ['First.', 'Second.']) {
    let { stdout } = await box.run(['skills', 'draft', name, description, body, '--drafts=store'])
    for (const word of ['evaluate', 'stage', 'activate']) {
      const line = stepsIn(stdout).at(-1)
      expect(line).toContain(`pleach skills ${word} ${name}`)
      stdout = (await box.shell(line)).stdout
    }
    expect(await shown()).toBe(body)
  }

  await box.run(`skills rollback ${name}`)
  expect(await shown()).toBe('First.')
  expect((await box.json(`skills versions ${name}`)).versions).toMatchObject([
    { version: 2, state: 'archived' },
    { version: 1, state: 'active' },
  ])
})

test('--skills-dir comes before the project, and the project before home', async () => {
  const box = sandbox()
  const home = tempFolder()
  putSkill(join(box.folder, 'first'), 'a', 'first')
  for (const skill of ['a', 'b']) putSkill(join(box.folder, 'second'), skill, 'second')
  for (const skill of ['b', 'c']) putSkill(join(box.folder, '.claude/skills'), skill, 'project')
  for (const skill of ['c', 'd']) putSkill(join(home, '.pleach/skills'), skill, 'home')

  const { skills, skipped } = await box.json('skills list --skills-dir first --skills-dir second', {
    env: { HOME: home },
  })
  expect(skills.map((skill) => skill.description)).toEqual(['first', 'second', 'project', 'home'])
  expect(skipped).toHaveLength(3)
})

test("two clients' copies of pleach's own skill are reported only once they differ", async () => {
  const box = sandbox()
  await box.run('connect claude')
  await box.run('connect codex')
  expect((await box.json('skills list')).skipped).toEqual([])

  putSkill(join(box.folder, '.claude/skills'), 'pleach')
  expect((await box.json('skills list')).skipped).toMatchObject([{ shadowed: true }])
})

test('a broken skill is listed as skipped and fails the check, and a shadowed one passes', async () => {
  const box = sandbox()
  for (const dir of ['.pleach', '.claude']) putSkill(join(box.folder, dir, 'skills'), 'notes')
  expect((await box.run('skills check')).code).toBe(0)

  writeFileSync(join(box.folder, '.claude/skills/notes/SKILL.md'), 'No front matter')
  expect(await box.json('skills list')).toEqual({
    skills: [expect.objectContaining({ name: 'notes', description: NOTES })],
    skipped: [
      { path: expect.stringContaining('.claude/skills/notes'), reason: expect.any(String) },
    ],
  })
  expect(await box.run('skills check')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('.claude/skills/notes'),
  })
})

test('next steps repeat --project and --skills-dir', async () => {
  const box = sandbox()
  const cwd = tempFolder()
  putSkill(join(cwd, 'team'), 'triage')
  const flags = `--project ${box.folder} --skills-dir team`
  const { stderr } = await box.run(`skills show nothing ${flags}`, { cwd })
  expect(stepsIn(stderr)).toEqual([`pleach skills list ${flags}`])

  const { stdout } = await box.run(`${flags} skills draft ${name} Changes Steps`, { cwd })
  expect(stepsIn(stdout).at(-1)).toBe(`pleach skills promote ${name} ${flags}`)
  expect(existsSync(join(box.folder, CANDIDATE))).toBe(true)
})

test.each(['--project', '--skills-dir'])('%s must name a folder', async (flag) => {
  expect((await sandbox().json(`skills list ${flag} nowhere`)).error).toContain(`Check ${flag}`)
})

test('a skill for people only is marked in the list, and a person can read it', async () => {
  const box = sandbox()
  putSkill(join(box.folder, '.claude/skills'), 'deploy', 'Ship it\ndisable-model-invocation: "yes"')

  expect((await box.run('skills list')).stdout).toContain('(people only) Ship it')
  expect((await box.run('skills show deploy')).stdout).toContain('Follow the steps.')
  expect((await box.json('Skill --name deploy')).code).toBe('not_found')
})
