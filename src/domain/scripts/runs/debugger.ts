import { defineCommand, field, shorten, step } from '../../core/index.js'
import { entityVersions } from '../definitions/entities.js'
import { abortRun } from './abort.js'
import { openRuns } from './open-runs.js'
import { originOf, originText, runLine, runPayload, runText, summarise } from './payload.js'
import { refuseEnded, requireRun } from './runs.js'

const PAGE = 100

export const openRunsCommand = defineCommand({
  name: 'sessions',
  description: 'List paused and parked runs, and what each waits for.',
  group: 'scripts',
  input: () => ({ after: field.numberAsText().optional() }),
  kind: 'read',
  async run({ after = 0 }, scope) {
    const own = await openRuns(
      scope,
      { statuses: ['paused', 'waiting'] },
      { after, limit: PAGE + 1 },
    )
    const more = step('There are more', 'sessions', { after: String(own[PAGE - 1]?.id) })
    return {
      sessions: own.slice(0, PAGE).map(summarise),
      ...(own.length > PAGE && { next: [more] }),
    }
  },
  render: ({ sessions }) => sessions.map(runLine).join('\n') || 'No run is paused or waiting.',
})

export const positionCommand = defineCommand({
  name: 'position',
  description: 'Show the line and the call that a run has reached.',
  group: 'scripts',
  input: () => ({ run: field.numberAsText() }),
  kind: 'read',
  async run(input, scope) {
    const run = await requireRun(scope, input.run)
    const payload = await runPayload(scope, run)
    const { content } = await entityVersions.getKnown(scope.tx, run.version_id)
    return {
      ...payload,
      ...(await originOf(scope, run)),
      ...(payload.line && { source: shorten(content.split('\n')[payload.line - 1] ?? '', 300) }),
    }
  },
  render: (answer) =>
    [originText(answer), runText(answer), answer.source && `${answer.line} | ${answer.source}`]
      .filter(Boolean)
      .join('\n'),
})

export const abortCommand = defineCommand({
  name: 'abort',
  description: 'Stop a run for good.',
  group: 'scripts',
  destructive: true,
  input: () => ({ run: field.numberAsText() }),
  kind: 'write',
  async run(input, scope) {
    const run = refuseEnded(await requireRun(scope, input.run))
    const aborted = await abortRun(scope, run, `${scope.actor.name} aborted it.`)
    return { success: true, ...(await runPayload(scope, aborted)) }
  },
  render: runLine,
})
