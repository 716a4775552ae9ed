import { step } from '../../domain/commands/command.js'
import { type NextStep, PleachError } from '../../domain/commands/refusal.js'
import { isRecord, parseJson } from '../../domain/text/json.js'
import { type Args, textOf } from './form.js'
import type { Form, Session } from './session.js'

const MESSAGES: string = 'topic_messages'
const MORE = `More: ${MESSAGES} `

export const readForm: Form = {
  words: 'read',
  positionals: { topic_ids: 'TOPIC…' },
  summary: 'Read the newest messages, within a budget',
  examples: ['read 3', 'read 3 12 --max-chars 2000'],
  command: MESSAGES,
  async run(args, session) {
    const page = await session.workspace.call(MESSAGES, session.withFormat(MESSAGES, args))
    await refuseIfNoneExists(args, session)

    session.print(page)
    // On standard error, so that standard output stays within the budget.
    if (typeof page === 'string') session.printSteps(session.err, stepsToReadOn(page))
  },
}

/** The tool reports a missing topic inside its answer, where a script's `&&` cannot see it. */
async function refuseIfNoneExists(args: Args, { workspace }: Session): Promise<void> {
  const topic_ids = textOf(args.topic_ids)?.trim()
  const { topics } = await workspace.call('topic_list', { topic_ids, include_stats: false })
  if (topics.length > 0) return
  throw new PleachError('not_found', `There is no topic ${topic_ids} that you may read.`, {
    next: [step("A Creative's id is its Main topic", 'creative_retrieval_service')],
  })
}

/** A `More:` line is a tool call, whose braces and quotes a shell would take apart. */
function stepsToReadOn(page: string): NextStep[] {
  return page
    .split('\n')
    .filter((line) => line.startsWith(MORE))
    .map((line) => parseJson(line.slice(MORE.length)))
    .filter(isRecord)
    .map((args) => step('Read on', MESSAGES, args))
}
