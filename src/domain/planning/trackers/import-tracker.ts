import * as z from 'zod'
import {
  counted,
  defineCommand,
  field,
  fingerprint,
  type InputOf,
  onceField,
  quoted,
  type Scope,
  toJson,
  unique,
} from '../../core/index.js'
import { fireDropTriggers } from '../../dispatch/index.js'
import { type Creative, requireDestination, saveTree, WorkingSet } from '../../tree/index.js'
import { insertSeeds, type Seed } from '../edit/seeds.js'
import { previewImport } from '../import/preview.js'
import { reportImport } from '../import/report.js'
import { type Arrival, linkBlockers, matchAssignees, postComments, remember } from './arrival.js'
import { type Tracker, TRACKER_NAMES } from './item.js'
import { type Known, loadKnown, newComments } from './known.js'
import { type Placed, placeItems } from './placements.js'
import { readTracker } from './read-tracker.js'
import { trackerRepeats } from './repeats.js'
import { reportText, type TrackerReport } from './report.js'
import { holdWithheld } from './withheld.js'

const ADDITIONS_SHOWN = 50

const input = () => ({
  files: z
    .array(z.object({ path: z.string(), content: z.string() }))
    .min(1)
    .describe(
      "One issues.jsonl or tasks.json, or a Backlog.md project's settings, tasks and milestones; up to 10 MB",
    ),
  parent_id: field.parentId('Import under this Creative; 0 is the top level'),
  max_chars: field.maxChars(),
  once: onceField(),
})

export const importTracker = defineCommand({
  name: 'tracker_import',
  description:
    'Import a Beads, Task Master or Backlog.md tracker. It keeps hierarchy, state, priority, labels, ' +
    'blockers, text, comments and the old ids. Importing again under the same parent adds only what ' +
    "is new. An agent's call waits for a person's approval.",
  group: 'tree',
  reach: 'unlisted',
  grows: [{ with: 'target', why: 'It compares the files with what was imported there before.' }],
  input,
  kind: 'write',
  async preview(args, scope) {
    const { parent, tracker, known, placements, seeds, warnings } = await prepare(args, scope)
    const preview = previewImport(
      parent,
      placements.flatMap((placement) => placement.seeds),
    )
    const freshKeys = new Set(Array.from(seeds.keys(), ({ key }) => key))
    const addedTo = tracker.items.flatMap((item) => {
      const old = known.get(item.key)
      const gains =
        newComments(item, old).length > 0 || item.blockers.some(({ key }) => freshKeys.has(key))
      return old && gains ? [old.seen.content] : []
    })

    const touched = unique([
      ...placements.map((placement) => placement.parent?.id ?? 0),
      ...addedTo.map(({ id }) => id),
    ])
    const lines = addedTo
      .slice(0, ADDITIONS_SHOWN)
      .map(({ id, title }) => `add comments or blockers to [${id}] ${quoted(title)}`)
    if (addedTo.length > lines.length)
      lines.push(
        `and to ${counted(addedTo.length - lines.length, 'other')}, which the whole effect shows`,
      )
    const additions =
      addedTo.length > 0 ? ` It adds to ${counted(addedTo.length, 'earlier item')}.` : ''
    return {
      summary: [
        `From ${TRACKER_NAMES[tracker.format]}: ${preview.summary}${additions}`,
        ...warnings,
      ].join(' '),
      lines: [...preview.lines, ...lines],
      creative_ids: unique([...preview.creative_ids, ...touched]),
      facts: [...preview.facts, fingerprint(toJson([[...freshKeys], touched]))],
    }
  },
  async run(args, scope): Promise<TrackerReport> {
    const { parent, tracker, known, placements, seeds, ownWork, reopened, warnings } =
      await prepare(args, scope)
    const { format, items, findings } = tracker

    const set = new WorkingSet(scope)
    const inserted = new Map<Seed, Creative>()
    for (const placement of placements) {
      for (const [seed, row] of await insertSeeds(
        scope,
        set,
        { parent: placement.parent },
        placement.seeds,
      ))
        inserted.set(seed, row)
    }
    const rowOf = (seed: Seed | undefined) => seed && inserted.get(seed)
    const arrivals = items.flatMap((item): Arrival[] => {
      const old = known.get(item.key)
      const row = old?.seen.content ?? rowOf(seeds.get(item))
      return row ? [{ item, row, known: old, ownWork: rowOf(ownWork.get(item)) }] : []
    })

    // What the tracker has closed neither waits nor keeps anything waiting.
    await linkBlockers(
      set,
      arrivals.filter(({ item }) => !reopened.has(item)),
      findings,
    )
    await matchAssignees(scope, arrivals, findings)
    await saveTree(set)
    await holdWithheld(set, arrivals, format, findings)
    await fireDropTriggers(scope, set)
    const comment_count = await postComments(scope, arrivals, format)
    await remember(scope, arrivals, { parent_id: parent?.id ?? 0, format })

    const own = {
      tracker: format,
      item_count: seeds.size,
      known_count: known.size,
      comment_count,
      unmapped: findings.list(args.max_chars / 4),
      ...(warnings.length > 0 && { warnings }),
    }
    const roots = placements.flatMap((placement) => placement.seeds)
    return {
      ...own,
      ...reportImport(set, parent, roots, inserted, args.max_chars - toJson(own).length),
    }
  },
  render: reportText,
})

interface Prepared extends Placed {
  readonly parent: Creative | undefined
  readonly tracker: Tracker
  readonly known: ReadonlyMap<string, Known>
  readonly warnings: readonly string[]
}

async function prepare(
  { files, parent_id }: InputOf<ReturnType<typeof input>>,
  scope: Scope,
): Promise<Prepared> {
  const { parent } = await requireDestination(scope, { parent_id })
  const tracker = await readTracker(files, scope.services.yaml, scope.now)
  const known = await loadKnown(scope, parent?.id ?? 0, tracker)
  const warnings = await trackerRepeats(scope, tracker, known)
  return { parent, tracker, known, warnings, ...placeItems(tracker, known, parent) }
}
