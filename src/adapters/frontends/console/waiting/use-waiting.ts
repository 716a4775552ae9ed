import type { Answer } from '../api/calls.js'
import { useLive } from '../api/use-live.js'
import { useMay, useViewer } from '../api/viewer.js'

export type Connection = Answer<'connection_list'>['connections'][number]

/** The first page of each kind of thing that waits. As those are decided, the next ones move up. */
export interface Waiting {
  readonly isLoaded: boolean
  readonly count: number
  readonly hasMore: boolean
  readonly approvals: Answer<'approval_list'>['approvals']
  readonly questions: Answer<'run_questions'>['questions']
  readonly drafts: Answer<'skill_drafts'>['drafts']
  readonly versions: Answer<'skill_versions'>['versions']
  readonly connections: readonly Connection[]
}

export function useWaiting(): Waiting {
  const isCurator = useMay('write')
  const { operator } = useViewer().actor
  const approvals = useLive('approval_list', {})
  const questions = useLive('run_questions', {})
  const drafts = useLive('skill_drafts', isCurator ? {} : undefined)
  const versions = useLive('skill_versions', isCurator ? { pending: true } : undefined)
  const connections = useLive('connection_list', operator ? {} : undefined)

  const lists = {
    approvals: approvals.answer?.approvals ?? [],
    questions: questions.answer?.questions ?? [],
    drafts: drafts.answer?.drafts ?? [],
    versions: versions.answer?.versions ?? [],
    connections:
      connections.answer?.connections.filter(
        (one) => one.credential === 'missing' || !one.enabled,
      ) ?? [],
  }
  const asked = [
    approvals,
    questions,
    ...(isCurator ? [drafts, versions] : []),
    ...(operator ? [connections] : []),
  ]
  return {
    ...lists,
    isLoaded: asked.every(({ answer, refusal }) => answer ?? refusal),
    count: Object.values(lists).reduce((sum, list) => sum + list.length, 0),
    hasMore: Boolean(
      questions.answer?.next ??
      versions.answer?.next ??
      approvals.answer?.next?.find(({ tool }) => tool === 'approval_list'),
    ),
  }
}
