import { foldText, LIMITS, shorten } from '../../core/index.js'
import { readFields, readTaskFile, type ReadYaml } from './backlog-file.js'
import {
  BACKLOG_CONFIG,
  backlogHomesIn,
  isMilestoneFile,
  isRootConfig,
  ROOT_CONFIG,
} from './formats.js'
import type { TrackerFile } from './item.js'
import { lineOf, textsOf } from './values.js'

/** What Backlog.md takes when its settings name none. */
const USUAL_STATUSES = ['To Do', 'In Progress', 'Done']

export interface Project {
  /** The board's columns. The last one is done. */
  readonly statuses: readonly string[]
  /** A task names its milestone by id or, in older projects, by title. */
  readonly milestoneTitle: (name: string) => string
  readonly taskFiles: readonly TrackerFile[]
}

/** The settings at the project's root win over those in the folder, as they do in Backlog.md. */
export function readProject(given: readonly TrackerFile[], readYaml: ReadYaml): Project {
  const [root] = given
    .filter(({ path }) => isRootConfig(path))
    .sort((a, b) => a.path.length - b.path.length)
  const files = root ? filesAtHome(given, root) : given
  const settings = root ?? files.find(({ path }) => BACKLOG_CONFIG.test(path))
  const statuses = textsOf(settings && readFields(settings, readYaml).statuses)

  // An archived milestone's id is given out again, so the current one is set last.
  const titles = new Map<string, string>()
  const milestones = files.filter(({ path }) => isMilestoneFile(path))
  for (const file of milestones.sort((a, b) => Number(isArchived(b)) - Number(isArchived(a)))) {
    const { id, title } = readTaskFile(file, readYaml)?.fields ?? {}
    titles.set(milestoneKey(lineOf(id)), shorten(lineOf(title), LIMITS.name.max))
  }

  return {
    statuses: statuses.length > 0 ? statuses : USUAL_STATUSES,
    milestoneTitle: (name) => titles.get(milestoneKey(name)) || name,
    taskFiles: files.filter(
      ({ path }) => !isRootConfig(path) && !BACKLOG_CONFIG.test(path) && !isMilestoneFile(path),
    ),
  }
}

/** A whole project may have other folders named "tasks". Paths may also start inside the folder. */
function filesAtHome(files: readonly TrackerFile[], root: TrackerFile): readonly TrackerFile[] {
  const project = root.path.slice(0, -ROOT_CONFIG.length)
  const found = backlogHomesIn(root.content)
    .map((home) => files.filter(({ path }) => path.startsWith(`${project}${home}/`)))
    .find((atHome) => atHome.length > 0)
  return found ?? files
}

function isArchived({ path }: TrackerFile): boolean {
  return /(?:^|\/)archive\/milestones\//.test(path)
}

/** `M-06`, `m-6` and `6` are one id. */
function milestoneKey(id: string): string {
  return foldText(id).replace(/^(?:m-)?0*(?=\d)/, '')
}
