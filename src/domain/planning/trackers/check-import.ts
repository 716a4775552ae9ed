import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { defineCommand, field, type Scope } from '../../core/index.js'
import { type Creative, requireCreative } from '../../tree/index.js'
import type { Seed } from '../edit/seeds.js'
import { readPlan } from '../import/read-plan.js'
import { planRepeats } from '../import/repeats.js'
import { type Counts, countSeeds, countsText } from '../import/report.js'
import type { TrackerFile } from './item.js'
import { loadKnown } from './known.js'
import { placeItems } from './placements.js'
import { readTracker } from './read-tracker.js'
import { trackerRepeats } from './repeats.js'

export interface ImportCheck extends Counts {
  readonly warnings?: readonly string[]
}

interface Checked {
  readonly seeds: readonly Seed[]
  readonly warnings: readonly string[]
}

export const checkImport = defineCommand({
  name: 'import_check',
  description:
    'Count what an import of a plan or a tracker would add, and warn if the tree has it already. ' +
    'Nothing is imported.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({
    markdown: z.string().optional().describe('A plan, as creative_import_service takes it'),
    files: z
      .array(z.object({ path: z.string(), content: z.string() }))
      .min(1)
      .optional()
      .describe('Or a tracker, as tracker_import takes it'),
    parent_id: field
      .parentId('Where it would go; 0 is the top level. Leave it out for a parent yet to be made')
      .optional(),
    all_tasks: field
      .flag('In a checklist, also count what has no checkbox as tasks')
      .default(false),
  }),
  kind: 'read',
  async run({ markdown, files, parent_id, all_tasks }, scope): Promise<ImportCheck> {
    if ((markdown === undefined) === (files === undefined))
      throw new PleachError('invalid', 'Give markdown or files, and only one of the two.')

    const parent = parent_id ? await requireCreative(scope, parent_id, 'write') : undefined
    const { seeds, warnings } = files
      ? await checkTracker(scope, files, parent, parent_id === undefined)
      : await checkPlan(scope, markdown ?? '', all_tasks)
    return { ...countSeeds(seeds), ...(warnings.length > 0 && { warnings }) }
  },
  render: (check) => `It would import ${countsText(check)}.`,
})

async function checkPlan(scope: Scope, markdown: string, allTasks: boolean): Promise<Checked> {
  const { seeds } = await readPlan(scope.services, markdown, { allTasks, inOrder: false })
  return { seeds, warnings: await planRepeats(scope, seeds) }
}

async function checkTracker(
  scope: Scope,
  files: readonly TrackerFile[],
  parent: Creative | undefined,
  isNewPlace: boolean,
): Promise<Checked> {
  const tracker = await readTracker(files, scope.services.yaml, scope.now)
  const known = isNewPlace ? new Map() : await loadKnown(scope, parent?.id ?? 0, tracker)
  return {
    seeds: placeItems(tracker, known, parent).placements.flatMap(({ seeds }) => seeds),
    warnings: await trackerRepeats(scope, tracker, known),
  }
}
