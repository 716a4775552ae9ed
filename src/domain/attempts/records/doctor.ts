import type { Findings } from '../../core/index.js'
import { addSpent, checkCosts, creatives, isHeldByFailure, spentCell } from '../../tree/index.js'
import { attempts } from '../attempts.js'
import { diffFiles, diffs, patches } from './diffs.js'
import { logParts } from './logs.js'
import { steps } from './steps.js'

export async function checkRecords(findings: Findings): Promise<void> {
  const { tx } = findings
  const own = new Map<number, string>()
  const attemptIds = new Set<number>()
  for await (const rows of attempts.scan(tx)) {
    for (const { id, creative_id, spendings } of rows) {
      attemptIds.add(id)
      own.set(creative_id, addSpent(own.get(creative_id) ?? '', spentCell(spendings), 1))
    }
  }

  await checkCosts(findings, own)
  await checkFailures(findings)
  await checkOwners(findings, attemptIds)
}

async function checkFailures(findings: Findings): Promise<void> {
  for (const row of await attempts.find(findings.tx, { index: 'unsettled', equal: [true] })) {
    const task = await creatives.getOne(findings.tx, row.creative_id)
    const unsettled = row.stage === 'failed' && task !== undefined && isHeldByFailure(task)
    await findings.columns(attempts, [[row, { unsettled }]])
  }
}

async function checkOwners(findings: Findings, attemptIds: ReadonlySet<number>): Promise<void> {
  const { tx } = findings
  const problem = 'it belongs to no attempt'
  const fileIds = new Set<number>()

  for (const table of [steps, logParts, diffFiles]) {
    for await (const rows of table.scan(tx)) {
      for (const { id, attempt_id } of rows) {
        if (!attemptIds.has(attempt_id)) await findings.stray(table.schema, id, problem)
        else if (table === diffFiles) fileIds.add(id)
      }
    }
  }
  for (const [table, owners] of [[diffs, attemptIds] as const, [patches, fileIds] as const]) {
    for await (const rows of table.scan(tx))
      for (const { id } of rows)
        if (!owners.has(id)) await findings.stray(table.schema, id, problem)
  }
}
