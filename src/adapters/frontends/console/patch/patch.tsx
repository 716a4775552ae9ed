// A bundle of its own, loaded with the first review. The diff library is written for React, and
// preact/compat, which stands in for that, changes how every element is drawn. Here it has its own Preact.
import { render, type VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import {
  type ChangeData,
  Decoration,
  Diff,
  getChangeKey,
  type GutterOptions,
  Hunk,
  type HunkData,
  parseDiff,
} from 'react-diff-view'
import { counted } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import { coloursOf } from './colours.js'
import { CommentBox } from './comment-box.js'

/** Lines that are drawn at once. */
const PAGE = 400

/** A line of the new file; or, below 0, one that was removed from the old. */
export type Place = number

export interface PatchProps {
  readonly path: string
  readonly patch: string
  readonly comments: ReadonlyMap<Place, string>
  /** Without it, no line takes a comment. With no text, the comment is removed. */
  readonly onComment?: (place: Place, text: string | undefined, line: string) => void
}

/** Draws one file's patch into an element; with no props, clears it. */
export function drawPatch(element: HTMLElement, props?: PatchProps): void {
  render(props ? <Patch {...props} /> : null, element)
}

function Patch({ path, patch, comments, onComment }: PatchProps): VNode {
  const [room, setRoom] = useState(PAGE)
  const all = useMemo(() => hunksOf(patch), [patch])
  const hunks = useMemo(() => firstLines(all, room), [all, room])
  const tokens = useMemo(() => coloursOf(hunks, path), [hunks, path])
  const left = all.reduce((sum, { changes }) => sum + changes.length, 0) - room

  const widgets = Object.fromEntries(
    hunks
      .flatMap(({ changes }) => changes)
      .flatMap((change) => {
        const place = placeOf(change)
        const text = comments.get(place)
        if (text === undefined || !onComment) return []
        const box = (
          <CommentBox
            label={`Your comment on ${lineName(place)}`}
            text={text}
            onChange={(typed) => onComment(place, typed, change.content)}
          />
        )
        return [[getChangeKey(change), box]]
      }),
  )
  const gutter = ({ change, side, renderDefault }: GutterOptions) => {
    const place = placeOf(change)
    if (!onComment || side !== (place < 0 ? 'old' : 'new')) return renderDefault()
    return (
      <button
        type="button"
        aria-label={`Comment on ${lineName(place)}`}
        tabIndex={change === hunks[0]?.changes[0] ? 0 : -1}
        onKeyDown={moveByArrows}
        onClick={() => onComment(place, comments.get(place) ?? '', change.content)}
      >
        {Math.abs(place)}
      </button>
    )
  }

  return (
    <>
      <Diff
        viewType="unified"
        diffType="modify"
        hunks={hunks}
        tokens={tokens}
        widgets={widgets}
        renderGutter={gutter}
      >
        {(shown) =>
          shown.flatMap((hunk, at) => [
            <Decoration key={`head ${at}`}>{hunk.content}</Decoration>,
            <Hunk key={at} hunk={hunk} />,
          ])
        }
      </Diff>
      {left > 0 && (
        <button type="button" class="rest" onClick={() => setRoom(room + PAGE)}>
          Show more: {counted(left, 'line')} left
        </button>
      )}
    </>
  )
}

/** Tab stops once in a file, and the arrows go from line to line. */
function moveByArrows(event: KeyboardEvent): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key]
  const { target } = event
  if (!step || !(target instanceof HTMLElement)) return

  event.preventDefault()
  const all = [
    ...(target.closest('table')?.querySelectorAll<HTMLElement>('.diff-gutter button') ?? []),
  ]
  all[all.indexOf(target) + step]?.focus()
}

/** A file that became a link, or the other way round, has two patches. */
function hunksOf(patch: string): HunkData[] {
  const shown = revealInvisible(patch.replaceAll('\r\n', '␍\n'))
  return parseDiff(shown).flatMap(({ hunks }) => hunks)
}

function firstLines(hunks: readonly HunkData[], count: number): HunkData[] {
  let left = count
  return hunks.flatMap((hunk) => {
    const changes = hunk.changes.slice(0, Math.max(0, left))
    left -= hunk.changes.length
    return changes.length > 0 ? { ...hunk, changes } : []
  })
}

function placeOf(change: ChangeData): Place {
  if (change.type === 'normal') return change.newLineNumber
  return change.type === 'insert' ? change.lineNumber : -change.lineNumber
}

function lineName(place: Place): string {
  return place < 0 ? `removed line ${-place}` : `line ${place}`
}
