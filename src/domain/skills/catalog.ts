import {
  type Discovery,
  PleachError,
  type Quarantine,
  type Skill,
  type SkillSummary,
} from '../../ports/index.js'
import {
  fittingItems,
  formatNumber,
  type Growth,
  nearest,
  type OutsideScope,
  quoted,
  shorten,
  step,
} from '../core/index.js'
import { TOOL_NAME } from './constants.js'
import { isForModels } from './for-models.js'
import { activeSkills } from './lifecycle.js'
import { mergeDiscoveries } from './sources.js'

/** Some clients cut a tool's description at 2,000 characters. */
const DESCRIPTION_BUDGET = 1990
const NAMES_BUDGET = 120
const SHORTEST_SUMMARY = 80

export const SKILL_TOOL_INTRO =
  "Load one of the team's skills, which are instructions for a kind of task, before you start such a task. " +
  'Give name to load it, also asset for one of its files, or query to find one.'

/** Every skill that is served now, from the folders and from the store. */
export async function discoverAll(outside: OutsideScope): Promise<Discovery> {
  const { above, below } = outside.services.skills
  const stored = { skills: await outside.read(({ tx }) => activeSkills(tx)), skipped: [] }
  return mergeDiscoveries(
    [await above?.discover(), stored, await below?.discover()].filter(
      (found) => found !== undefined,
    ),
  )
}

export function requireSkill(
  skills: readonly Skill[],
  name: string,
  skipped: Discovery['skipped'] = [],
): Skill {
  const skill = skills.find((candidate) => candidate.name === name)
  if (skill) return skill

  const broken = skipped.find(({ path }) => path.split(/[/\\]/).at(-2) === name)
  if (broken)
    throw new PleachError('not_found', `The skill at ${broken.path} is skipped. ${broken.reason}`)

  const near = nearest(
    name,
    skills.map((candidate) => candidate.name),
  )
  const hint = near
    ? `Did you mean ${near}?`
    : 'A draft cannot be loaded until a person makes it live.'
  throw new PleachError('not_found', `There is no skill ${quoted(name)}. ${hint}`, {
    next: [step('See the skills', TOOL_NAME)],
  })
}

/** With many skills each gets a shorter line, and past that the rest are only counted. */
export function describeSkillTool(served: readonly SkillSummary[]): string {
  const skills = served.filter(isForModels)
  if (skills.length === 0) return `${SKILL_TOOL_INTRO} There are no skills yet.`

  const rest = (count: number) => `…and ${formatNumber(count)} more: find them with query.`
  let room = DESCRIPTION_BUDGET - SKILL_TOOL_INTRO.length - rest(skills.length).length - 1
  const lines: string[] = []
  for (const [at, { name, description }] of skills.entries()) {
    const share = Math.max(
      name.length + SHORTEST_SUMMARY,
      Math.floor(room / (skills.length - at)) - 1,
    )
    const line = shorten(`- ${name}: ${description}`, share)
    if ((room -= line.length + 1) < 0) break
    lines.push(line)
  }
  return [
    SKILL_TOOL_INTRO,
    ...lines,
    ...(lines.length < skills.length ? [rest(skills.length - lines.length)] : []),
  ].join('\n')
}

/** The same for a short list of tools, which has room only for some names. */
export function nameSkills(served: readonly SkillSummary[]): string {
  const names = served.filter(isForModels).map(({ name }) => name)
  const shown = fittingItems(names, NAMES_BUDGET)
  const rest =
    shown.length < names.length ? [`${formatNumber(names.length - shown.length)} more`] : []
  const list = [...shown, ...rest].join(', ') || 'none yet'
  return `Load one of the team's skills before such a task, or find one. They are: ${list}.`
}

/** A skill as a prompt. Only `$ARGUMENTS` is filled in, so `$50` in prose stays as it is. */
export function expandSkill({ body }: Pick<Skill, 'body'>, args = ''): string {
  if (body.includes('$ARGUMENTS')) return body.split('$ARGUMENTS').join(args)
  return args === '' ? body : `${body}\n\n${args}`
}

export function requireQuarantine({ services }: OutsideScope): Quarantine {
  if (services.skills.quarantine) return services.skills.quarantine
  throw new PleachError(
    'conflict',
    'This workspace has no quarantine folder, so its drafts are versions in the store. See "pleach skills versions".',
  )
}

export const WITH_SKILLS: Growth = {
  with: 'workspace',
  in: ['skill_versions.state'],
  why: 'It reads every active skill, and compares a draft with the others that wait.',
}
