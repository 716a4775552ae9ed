import * as z from 'zod'
import { defineCommand, type InputOf } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { onceField } from '../commands/once.js'
import type { Scope } from '../commands/scope.js'
import { plant, type Seed } from '../creatives/plant.js'
import { requireDestination } from '../tree/destination.js'
import { saveTree } from '../tree/save.js'
import { WorkingSet } from '../tree/working-set.js'
import { fireTriggers } from '../triggers/triggers.js'
import { previewImport } from './preview.js'
import { readPlan } from './read-plan.js'
import { countsText, reportImport } from './report.js'
import { tiePlanted } from './ties.js'

const input = {
  markdown: z.string().describe('The document, up to 10 MB'),
  parent_id: field.parentId('Import under this Creative; 0 is the top level'),
  all_tasks: field.flag('In a checklist, also count what has no checkbox as tasks').default(false),
  max_chars: field.maxChars(),
  once: onceField(),
}

export const importCommand = defineCommand({
  name: 'creative_import_service',
  description:
    'Turn a Markdown plan into a tree of Creatives. Headings and list items nest, [x] is done, and ' +
    "other text becomes notes. Order sets no blockers: add blocked_by afterwards. An agent's call waits for a person's approval.",
  group: 'tree',
  input,
  kind: 'write',
  async preview(args, scope) {
    const { parent } = await requireDestination(scope, args)
    return previewImport(parent, await seedsOf(args, scope))
  },
  async run(args, scope) {
    const destination = await requireDestination(scope, args)
    const seeds = await seedsOf(args, scope)
    const set = new WorkingSet(scope)
    const planted = await plant(scope, set, destination, seeds)
    tiePlanted(planted)
    await saveTree(set)
    await fireTriggers(scope, set)
    return reportImport(destination.parent, seeds, planted, args.max_chars)
  },
  render: (report) => `Imported ${countsText(report)}.`,
})

/** One call may preview, rehearse and retry, and parses its document only once. */
const parsed = new WeakMap<object, Promise<Seed[]>>()

function seedsOf(args: InputOf<typeof input>, { services }: Scope): Promise<Seed[]> {
  const seeds = parsed.get(args) ?? readPlan(services, args.markdown, args.all_tasks)
  parsed.set(args, seeds)
  return seeds
}
