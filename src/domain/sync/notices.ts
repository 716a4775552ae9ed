import type { SyncAnswer } from './answer.js'
import type { Prepared } from './prepare.js'

const SEVERAL_TOPS =
  'A new task beside its top-level items joins the file only between two of them: add it there (--after), under one (--parent), or in the file.'

/** What a sync points out beside its changes and differences. */
export function noticesOf(prepared: Prepared): string[] {
  return [
    ...(prepared.footing.warnings ?? []),
    ...markerNotices(prepared),
    ...firstNotices(prepared),
  ]
}

/** How an earlier import read the file, where the caller did not say so. */
export function readingFound({
  input,
  reading,
}: Prepared): Pick<SyncAnswer, 'in_order' | 'all_tasks'> {
  return {
    ...(reading.inOrder && !input.in_order && { in_order: true }),
    ...(reading.allTasks && !input.all_tasks && { all_tasks: true }),
  }
}

function firstNotices(prepared: Prepared): string[] {
  const { stored, footing, merge } = prepared
  if (stored) return []
  const { in_order, all_tasks } = readingFound(prepared)
  const flags = [in_order && '--in-order', all_tasks && '--all-tasks'].filter(Boolean).join(' and ')
  const isAmongOthers =
    footing.tops !== 'all' &&
    merge.file.items.filter(({ parent }) => parent === undefined).length > 1
  return [
    ...(flags ? [`It was imported with ${flags}, so it is synced that way too.`] : []),
    ...(isAmongOthers ? [SEVERAL_TOPS] : []),
  ]
}

function markerNotices({ input, file }: Prepared): string[] {
  if (file.text === (input.markdown ?? '')) return []
  const resolved = "git's conflict markers, with the ticks and new items of both sides."
  return [
    input.dry_run
      ? `A sync would resolve ${resolved}`
      : `Resolved ${resolved} Look at the file, then git add it.`,
  ]
}
