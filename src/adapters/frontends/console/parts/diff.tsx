import './diff.css'
import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { counted } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import { diffRows, folded, type Row } from '../../kit/diff-rows.js'

/** Lines that are drawn at once. */
const PAGE = 400

const SIGNS = { same: ' ', removed: '−', added: '+' } as const

/** What turns one text into the other, line by line. Both are shown as they are stored. */
export function Diff({ before, after }: { before: string; after: string }): VNode {
  const rows = useMemo(() => diffRows(before, after), [before, after])
  const [isUnfolded, setUnfolded] = useState(false)
  const [room, setRoom] = useState(PAGE)
  const shown = useMemo(() => (isUnfolded ? rows : folded(rows)), [rows, isUnfolded])
  if (before === after) return <p class="muted">The two texts are the same.</p>

  return (
    <div class="diff" role="group" aria-label="Differences">
      {shown.slice(0, room).map((row) =>
        typeof row === 'number' ? (
          <button type="button" onClick={() => setUnfolded(true)}>
            Show {counted(row, 'unchanged line')}
          </button>
        ) : (
          <Line row={row} />
        ),
      )}
      {shown.length > room && (
        <button type="button" onClick={() => setRoom(room + PAGE)}>
          Show more: {counted(shown.length - room, 'line')} left
        </button>
      )}
    </div>
  )
}

function Line({ row: { kind, pieces } }: { row: Row }): VNode {
  const Changed = kind === 'added' ? 'ins' : 'del'
  return (
    <div class={kind}>
      <span class="sign" aria-hidden="true">
        {SIGNS[kind]}
      </span>
      {kind !== 'same' && <span class="unseen">{kind}: </span>}
      <span dir="auto">
        {pieces.map(({ text, isChanged }) =>
          isChanged ? <Changed>{revealInvisible(text)}</Changed> : revealInvisible(text),
        )}
      </span>
    </div>
  )
}
