import { existsSync } from 'node:fs'
import { step } from '../../../../domain/core/index.js'
import { toRefusal } from '../../../../domain/workspace/index.js'
import { type NextStep, PleachError } from '../../../../ports/index.js'
import type { Terminal } from '../terminal.js'
import type { Outcome } from './outcome.js'
import { namedPlan, type Plan, tiedPlans } from './plans.js'
import { openProject, projectAround } from './project.js'
import type { SyncRequest } from './request.js'

/** Does some work on each file that is asked for, and goes on past one that fails. */
export async function* eachPlan(
  request: SyncRequest,
  terminal: Terminal,
  work: (plan: Plan) => Promise<Outcome>,
): AsyncGenerator<Outcome> {
  const project = await openProject(terminal)
  const attempt = (plan: Plan) =>
    work(plan).catch((error: unknown) => refused(plan, error, request.id))

  if (request.paths.length === 0) {
    const plans = await tiedPlans(project)
    if (plans.length === 0)
      throw new PleachError(
        'not_found',
        'No file is tied to the tree yet. Name one: pleach sync tasks.md',
      )
    for (const plan of plans) yield await attempt(plan)
  }

  const done = new Set<string>()
  for (const path of request.paths) {
    try {
      const plan = await namedPlan(
        await projectAround(path, project, terminal),
        path,
        request.renamed_from,
      )
      const key = `${plan.project.top}/${plan.file}`
      if (!done.has(key)) yield await attempt(plan)
      done.add(key)
    } catch (error) {
      yield refused({ file: path, path }, error)
    }
  }
}

/** The workspace's refusal, with steps that work from the current folder. */
function refused(
  { file, path }: Pick<Plan, 'file' | 'path'>,
  error: unknown,
  id?: number,
): Outcome {
  const { code, message, cause, details, approval_id, min_chars, next = [] } = toRefusal(error)
  const steps = next.map((one): NextStep => {
    if (one.tool !== 'creative_sync' && one.tool !== 'sync_untie') return one
    const { repository: _repository, markdown: _markdown, ...args } = one.arguments ?? {}
    return { ...one, arguments: { ...args, file: args.file === file ? path : (args.file ?? path) } }
  })
  if (code === 'approval_required')
    steps.push(
      step('Once it is approved, bring the file up to date', 'creative_sync', {
        file: path,
        ...(id !== undefined && !existsSync(path) && { id }),
      }),
    )

  const particulars = {
    cause,
    details,
    approval_id,
    min_chars,
    next: steps.length > 0 ? steps : undefined,
  }
  return { kind: 'refused', file, path, refusal: new PleachError(code, message, particulars) }
}
