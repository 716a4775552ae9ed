import * as z from 'zod'
import {
  defineCommand,
  field,
  type InputOf,
  onceField,
  type Scope,
  toJson,
} from '../../core/index.js'
import { fireDropTriggers } from '../../dispatch/index.js'
import { requireDestination, saveTree, WorkingSet } from '../../tree/index.js'
import { insertSeeds } from '../edit/seeds.js'
import { refuseMarkers } from './conflict-markers.js'
import { findingLines, Findings } from './findings.js'
import { linkWaits } from './link-waits.js'
import { previewImport } from './preview.js'
import { type Plan, readPlan } from './read-plan.js'
import { planRepeats } from './repeats.js'
import { type PlanReport, planText, reportImport } from './report.js'
import { tieInserted } from './ties.js'

const input = () => ({
  markdown: z.string().describe('The document, up to 10 MB'),
  parent_id: field.parentId('Import under this Creative; 0 is the top level'),
  all_tasks: field.flag('In a checklist, also count what has no checkbox as tasks').default(false),
  in_order: field
    .flag('Each item waits for the one before it; neighbours marked [P] run side by side')
    .optional(),
  max_chars: field.maxChars(),
  once: onceField(),
})

export const importCommand = defineCommand({
  name: 'creative_import_service',
  description:
    'Turn a Markdown plan into a tree of Creatives. Headings and list items nest, [x] is done, and ' +
    'other text becomes notes. "(depends on T012)" makes a blocker. An agent\'s call waits for a person\'s approval.',
  group: 'tree',
  input,
  kind: 'write',
  async preview(args, scope) {
    const { parent } = await requireDestination(scope, args)
    const { seeds, findings } = await planOf(args, scope)
    const preview = previewImport(parent, seeds)
    const repeats = (await planRepeats(scope, seeds)).map((warning) => ` ${warning}`).join('')
    return {
      ...preview,
      summary:
        preview.summary +
        (args.in_order ? ' Each item waits for the one before it.' : '') +
        repeats,
      lines: [...preview.lines, ...findingLines(findings)],
    }
  },
  async run(args, scope): Promise<PlanReport> {
    const destination = await requireDestination(scope, args)
    const plan = await planOf(args, scope)
    const warnings = await planRepeats(scope, plan.seeds)
    const findings = new Findings(plan.findings)

    const set = new WorkingSet(scope)
    const inserted = await insertSeeds(scope, set, destination, plan.seeds)
    tieInserted(inserted)
    // Where the two disagree, what the plan says wins over its order.
    await linkWaits(set, inserted, plan.stated, findings)
    await linkWaits(set, inserted, plan.inOrder, findings)
    await saveTree(set)
    await fireDropTriggers(scope, set)

    const unmapped = findings.list(args.max_chars / 4)
    const room = args.max_chars - toJson(unmapped).length - warnings.join('').length
    const report = {
      ...reportImport(set, destination.parent, plan.seeds, inserted, room),
      ...(warnings.length > 0 && { warnings }),
    }
    return unmapped.length > 0 ? { ...report, unmapped } : report
  },
  render: planText,
})

/** One call may preview, rehearse and retry, and parses its document only once. */
const parsed = new WeakMap<object, Promise<Plan>>()

function planOf(args: InputOf<ReturnType<typeof input>>, { services }: Scope): Promise<Plan> {
  if (!parsed.has(args)) refuseMarkers(args.markdown)
  const options = { allTasks: args.all_tasks, inOrder: args.in_order ?? false }
  const plan = parsed.get(args) ?? readPlan(services, args.markdown, options)
  parsed.set(args, plan)
  return plan
}
