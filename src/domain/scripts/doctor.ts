import { actors } from '../access/index.js'
import type { Findings, Services } from '../core/index.js'
import { scheduleFault } from '../dispatch/index.js'
import { checkRunQuestions } from '../questions/index.js'
import { readTrigger } from './definitions/definitions.js'
import { entities, type Entity, entityVersions, labelOf } from './definitions/entities.js'
import { askedByRuns } from './runs/questions.js'
import { runs } from './runs/run-table.js'
import { attentionFor } from './runs/runs.js'

export async function checkScripts(findings: Findings, services: Services): Promise<void> {
  await checkCronTriggers(findings, services)
  await checkRunQuestions(findings, await askedByRuns(findings.tx))

  // Whether a failure is still on the list is a person's choice, and derives from nothing.
  for await (const chunk of runs.scan(findings.tx))
    await findings.columns(
      runs,
      chunk
        .filter(({ status }) => status !== 'failed')
        .map((run) => [run, { attention: attentionFor(run.wait) }]),
    )
}

/** A tick passes over the cron triggers that it cannot read. */
async function checkCronTriggers(findings: Findings, services: Services): Promise<void> {
  const { tx } = findings
  for (const entity of await entities.find(tx, { index: 'event', equal: ['cron'] })) {
    const fault = await triggerFault(findings, services, entity)
    const remedy = `correct ${labelOf(entity)} and apply it again`
    if (fault) findings.lost(entities.schema.name, entity.id, fault, remedy)
  }
}

async function triggerFault(
  { tx }: Findings,
  services: Services,
  entity: Entity,
): Promise<string | undefined> {
  const version = await entityVersions.getOne(tx, entity.version_id)
  const trigger = version && readTrigger(version.content)
  if (!version || trigger?.on !== 'cron') return 'Its definition cannot be read.'
  if (!(await actors.getOne(tx, version.author_id))) return 'Its author is missing.'
  return scheduleFault(services, trigger)
}
