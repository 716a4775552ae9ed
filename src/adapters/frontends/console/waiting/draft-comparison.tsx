import type { VNode } from 'preact'
import { counted } from '../../../../domain/core/index.js'
import { draftLabel } from '../../../../domain/skills/index.js'
import type { Answer } from '../api/calls.js'
import { Diff } from '../parts/diff.js'

export type Comparison = Answer<'skill_compare'>

/** A draft against the skill that has its name and against other drafts, and what will be served. */
export function Compared({ comparison }: { comparison: Comparison }): VNode {
  const { text, served, other_drafts, other_draft_count, effect, summary, needs_force } = comparison
  const unnamed = other_draft_count - other_drafts.length
  return (
    <>
      {served && (
        <div class="versus">
          <h4>From {served.source}, which is served, to this draft</h4>
          <Diff before={served.text} after={text} />
        </div>
      )}
      {other_drafts.map((other) =>
        other.text === undefined ? (
          <p key={draftLabel(other)} class="muted">
            Also waiting: {draftLabel(other)}
          </p>
        ) : (
          <details key={draftLabel(other)}>
            <summary>Also waiting: {draftLabel(other)}</summary>
            <Diff before={other.text} after={text} />
          </details>
        ),
      )}
      {unnamed > 0 && <p class="muted">And {counted(unnamed, 'other draft')} like it.</p>}
      {effect !== 'taken' && (
        <p class={needs_force ? 'notice warning' : 'notice'}>If it is promoted: {summary}</p>
      )}
    </>
  )
}
