import { asRows, type Erasure, holdsRecord, type WriteScope } from '../core/index.js'
import { approvalResults, approvals, parkedCalls } from './approvals.js'

/** An approval quotes the Creatives that it was about. */
export async function purgeApprovals({ tx }: WriteScope, { creativeIds }: Erasure): Promise<void> {
  const isErased = ({ id }: Record<string, unknown>) =>
    typeof id === 'number' && creativeIds.has(id)
  const about = new Set<number>()
  for await (const chunk of approvals.scan(tx))
    for (const { id, preview } of chunk)
      if (preview.creative_ids.some((other) => creativeIds.has(other))) about.add(id)
  for await (const chunk of approvalResults.scan(tx))
    for (const { id, result } of chunk) if (holdsRecord(result, isErased)) about.add(id)

  for (const table of [approvals, parkedCalls, approvalResults])
    await table.delete(tx, asRows(about))
}
