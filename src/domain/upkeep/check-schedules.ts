import { actors } from '../actors/actors.js'
import type { Services } from '../commands/scope.js'
import { readTrigger } from '../entities/definitions.js'
import { entities, type Entity, entityVersions, labelOf } from '../entities/entities.js'
import { cronJobs } from '../schedules/cron-jobs.js'
import { scheduleFault } from '../schedules/next-time.js'
import type { Findings } from './findings.js'

/** A tick passes over the cron jobs and triggers that it cannot read. */
export async function checkSchedules(findings: Findings, services: Services): Promise<void> {
  const { tx } = findings
  for (const job of await cronJobs.find(tx, { index: 'id' })) {
    const hasCreator = await actors.getOne(tx, job.created_by)
    const fault = hasCreator ? await scheduleFault(services, job) : 'Its creator is missing.'
    if (fault) findings.lost(cronJobs.schema.name, job.id, fault, 'cancel it and create it again')
  }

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
