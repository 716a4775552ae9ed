import type { Discovery, Skill, SkillSummary } from '../../ports/index.js'

export function isForModels({ disableModelInvocation }: SkillSummary): boolean {
  return !disableModelInvocation
}

/** What a model may know of the skills: those for people only leave no trace in it. */
export function forModels({ skills, skipped }: Discovery): Discovery {
  const hiddenFolders = skills.filter((skill) => !isForModels(skill)).map(folderOf)
  return {
    skills: skills.filter(isForModels).map((skill) => withoutFilesIn(hiddenFolders, skill)),
    // The reason of a shadowed skill names the one that is served.
    skipped: skipped.filter(({ shadowed }) => !shadowed),
  }
}

/** A skill at the top of a folder of skills has the others among its files. */
function withoutFilesIn(folders: readonly string[], skill: Skill): Skill {
  const own = folderOf(skill)
  const inside = folders.filter((folder) => folder !== own && folder.startsWith(own))
  if (inside.length === 0) return skill

  return {
    ...skill,
    assets: skill.assets.filter(
      (name) => !inside.some((folder) => (own + name).startsWith(folder)),
    ),
    readAsset: (name) => skill.readAsset(name),
  }
}

function folderOf({ path }: Skill): string {
  return path.replaceAll('\\', '/').replace(/[^/]*$/, '')
}
