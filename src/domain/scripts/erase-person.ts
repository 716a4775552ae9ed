import type { Reader, Writer } from '../../ports/index.js'
import {
  type AlsoErased,
  BY_PLEACH,
  ERASED,
  type ErasedPerson,
  type Erasure,
  parseJson,
  reviseRows,
  type WriteScope,
} from '../core/index.js'
import { entities, entityVersions } from './definitions/entities.js'
import { removeEntity } from './definitions/revise.js'
import { adjustStoreTotals, eraseFiles, files } from './files/files.js'
import { runs } from './runs/run-table.js'
import { runDocuments, runSteps } from './runs/runs.js'

/** The runs whose data names the person and, with their writings, those that they started or answered. */
export async function condemnRunsOf(tx: Reader, erasure: Erasure): Promise<void> {
  const { person } = erasure
  if (!person) return

  const runIds = erasure.idsIn(runs.schema)
  const isNamed = (...documents: string[]) => person.isNamedIn(documents.map(parseJson))
  const isAnswer = (note: string) =>
    person.writings &&
    [`${person.name} answered.`, ` ${person.name} said that it arrived`].some((words) =>
      note.includes(words),
    )

  for await (const chunk of runs.scan(tx)) {
    for (const { id, starter_id, last_answer, wait, pending } of chunk) {
      const gaveText = person.writings && [starter_id, last_answer?.actor_id].includes(person.id)
      const held = [
        pending?.args,
        'question' in wait && wait.question,
        'value' in wait && wait.value,
      ]
      if (gaveText || person.isNamedIn(held)) runIds.add(id)
    }
  }
  for await (const chunk of runDocuments.scan(tx))
    for (const { id, input, result } of chunk) if (isNamed(input, result)) runIds.add(id)
  for await (const chunk of runSteps.scan(tx))
    for (const { run_id, args, outcome, note } of chunk)
      if (isNamed(args, outcome) || isAnswer(note)) runIds.add(run_id)
}

/** For what pleach says about a run, which no replay reads; and for definitions and files. */
export async function eraseFromScripts(
  scope: WriteScope,
  person: ErasedPerson,
): Promise<AlsoErased> {
  const { tx } = scope
  await reviseRows(tx, runs, ({ error, wait }) => ({
    error: person.scrub(error, BY_PLEACH),
    ...('note' in wait &&
      wait.note !== undefined && { wait: { ...wait, note: person.scrub(wait.note, BY_PLEACH) } }),
  }))
  await scrubJournals(tx, person)
  await reviseRows(tx, entities, ({ lock_reason }) => ({ lock_reason: person.scrub(lock_reason) }))
  if (!person.writings) return {}

  return {
    definitions: await eraseDefinitions(scope, person),
    files: await eraseUploaded(scope, person),
  }
}

/** A step is no event. Writing the document of its run makes one. */
async function scrubJournals(tx: Writer, person: ErasedPerson): Promise<void> {
  const runIds = new Set<number>()
  await reviseRows(tx, runSteps, (step) => {
    const note = person.scrub(step.note, BY_PLEACH)
    if (note !== step.note) runIds.add(step.run_id)
    return { note }
  })
  for (const id of runIds) await runDocuments.update(tx, await runDocuments.get(tx, [id]))
}

/** Connections and file stores stay, since other people's scripts stand on them. */
async function eraseDefinitions(scope: WriteScope, person: ErasedPerson): Promise<number> {
  const { tx } = scope
  let count = 0
  for await (const chunk of entityVersions.scan(tx)) {
    for (const { id, entity_id, author_id, content } of chunk) {
      if (author_id !== person.id || content === ERASED) continue
      const entity = await entities.getKnown(tx, entity_id)
      if (entity.kind !== 'script' && entity.kind !== 'trigger') continue

      await entityVersions.update(tx, [{ id, content: ERASED }])
      if (entity.version_id === id) await removeEntity(scope, entity)
      count += 1
    }
  }
  return count
}

async function eraseUploaded(scope: WriteScope, person: ErasedPerson): Promise<number> {
  let count = 0
  for await (const chunk of files.scan(scope.tx)) {
    const own = chunk.filter(({ created_by }) => created_by === person.id)
    await eraseFiles(scope.tx, own)
    for (const { store, size, whole } of own)
      if (whole) await adjustStoreTotals(scope, store, -1, -size)
    count += own.length
  }
  return count
}
