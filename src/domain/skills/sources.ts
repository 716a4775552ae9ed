import type { Discovery, Skill, SkillSource, SkipError } from '../../ports/index.js'

/** Several sources as one. Of two skills with one name, that of the earlier source is served. */
export class MultiSource implements SkillSource {
  constructor(private readonly sources: readonly SkillSource[]) {}

  async discover(): Promise<Discovery> {
    return mergeDiscoveries(await Promise.all(this.sources.map((source) => source.discover())))
  }

  async stamp(): Promise<string> {
    return (await Promise.all(this.sources.map(async (source) => source.stamp?.()))).join(' ')
  }
}

export function mergeDiscoveries(discoveries: readonly Discovery[]): Discovery {
  const served = new Map<string, Skill>()
  const skipped: SkipError[] = discoveries.flatMap((discovery) => discovery.skipped)
  for (const { skills } of discoveries) {
    for (const skill of skills) {
      const winner = served.get(skill.name)
      if (!winner) served.set(skill.name, skill)
      else if (!isSameSkill(winner, skill))
        skipped.push({
          path: skill.path,
          reason: `It is shadowed by ${winner.path}.`,
          shadowed: true,
        })
    }
  }
  return { skills: [...served.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), skipped }
}

/** One folder by two paths, or two copies of the skill that `connect` gives each client. */
function isSameSkill(one: Skill, other: Skill): boolean {
  if ((one.realPath ?? one.path) === (other.realPath ?? other.path)) return true
  return one.name === 'pleach' && one.description === other.description && one.body === other.body
}
