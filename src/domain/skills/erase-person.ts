import type { Reader } from '../../ports/index.js'
import {
  type AlsoErased,
  BY_PLEACH,
  type ErasedPerson,
  type Erasure,
  holdsText,
  reviseRows,
  type WriteScope,
} from '../core/index.js'
import { condemnCopies } from '../topics/index.js'
import { type LifecycleStep, type SkillVersion, skillVersions } from './lifecycle.js'

/** Enough of a text to tell it by, in an answer that may have clipped it. */
const START = 60
/** A shorter text could be part of any other. */
const TELLING = 12

/** A notice of a decision repeats its reason, and a run may have read their skill or that reason. */
export async function condemnSkillCopies(tx: Reader, erasure: Erasure): Promise<void> {
  const { person } = erasure
  if (!person?.writings) return

  const lead = `${person.name} decided on your skill draft, `
  await condemnCopies(
    tx,
    erasure,
    ({ author_id, head }) => author_id === 0 && head.startsWith(lead),
  )

  const written: string[] = []
  for await (const chunk of skillVersions.scan(tx)) {
    for (const { owner_id, description, body, steps } of chunk) {
      if (owner_id === person.id) written.push(description, body)
      written.push(...steps.flatMap((step) => (step.actor_id === person.id && step.reason) || []))
    }
  }
  const starts = written.map((text) => text.trim().slice(0, START)).filter(Boolean)
  const isCopy = (text: string) =>
    starts.some((start) => (start.length < TELLING ? text.trim() === start : text.includes(start)))
  erasure.recognisers.set('skills', ({ answer }) => holdsText(answer, isCopy))
}

export async function eraseFromSkills(
  { tx }: WriteScope,
  { person }: Erasure,
): Promise<AlsoErased> {
  if (!person) return {}

  const own: SkillVersion[] = []
  if (person.writings) {
    for await (const chunk of skillVersions.scan(tx))
      own.push(...chunk.filter(({ owner_id }) => owner_id === person.id))
  }
  await skillVersions.delete(tx, own)

  await reviseRows(tx, skillVersions, (row) => ({
    description: person.scrub(row.description, row.owner_id),
    body: person.scrub(row.body, row.owner_id),
    verdict: person.scrubJson(row.verdict, BY_PLEACH),
    steps: row.steps.map((step) => scrubStep(step, person)),
    replaced: replacedPast(own, row),
  }))
  return { skill_versions: own.length }
}

function scrubStep(step: LifecycleStep, person: ErasedPerson): LifecycleStep {
  const { reason, ...bare } = step
  if (reason === undefined) return step
  const goes = person.writings && step.actor_id === person.id
  return goes ? bare : { ...step, reason: person.scrub(reason, step.actor_id) }
}

/** A rollback passes over the versions that are gone. */
function replacedPast(gone: readonly SkillVersion[], { name, replaced }: SkillVersion): number {
  const next = gone.find((row) => row.name === name && row.version === replaced)
  if (!next) return replaced
  const rest = gone.filter((row) => row !== next)
  return replacedPast(rest, next)
}
