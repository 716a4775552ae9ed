import { ChevronDown, ChevronRight, MessageSquarePlus } from 'lucide-preact'
import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import { type ChangedFile, fileName, omissionText } from '../../../../domain/attempts/index.js'
import { formatNumber } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import { Button } from '../parts/button.js'
import { Pill } from '../parts/labels.js'
import { useOnScreen } from '../parts/on-screen.js'
import { CommentBox } from '../patch/comment-box.js'
import type { drawPatch, PatchProps } from '../patch/patch.js'
import type { Draft } from './draft.js'
import { notesOn } from './patch-notes.js'

const LINE_PIXELS = 20
const FIRST_LINES = 400
/** A file with a longer line, such as a minified one, starts folded. */
const LONGEST_OPEN_LINE = 5000

interface Props {
  readonly file: ChangedFile
  readonly at: number
  /** Without it, the file is only shown. */
  readonly draft: Draft | undefined
}

export function fileAnchor(at: number): string {
  return `file-${at}`
}

export function shownName(file: ChangedFile): string {
  return revealInvisible(fileName(file))
}

export function LineCounts({ added, removed }: Pick<ChangedFile, 'added' | 'removed'>): VNode {
  return (
    <span class="line-counts">
      <span class="green">+{formatNumber(added)}</span>{' '}
      <span class="red">−{formatNumber(removed)}</span>
    </span>
  )
}

/** Its lines are drawn once it has been on the screen, so that hundreds of files cost little. */
export function FileCard({ file, at, draft }: Props): VNode {
  const { path, status, patch = '', patch_length = patch.length } = file
  const [element, isShown] = useOnScreen<HTMLElement>(false)
  const wasShown = useRef(false)
  wasShown.current ||= isShown
  const isBulky = useMemo(
    () => patch.split('\n').some((line) => line.length > LONGEST_OPEN_LINE),
    [patch],
  )
  const [isOpen = !isBulky, setOpen] = useState<boolean>()
  const comments = useComments(draft, path)

  const name = shownName(file)
  const notes = useMemo(() => notesOn(patch), [patch])
  const isFromGit = patch.startsWith('diff --git ')
  const own = comments.get(0)
  return (
    <section class="card file" id={fileAnchor(at)} aria-label={name} ref={element} tabIndex={-1}>
      <header>
        <Button
          icon={isOpen ? ChevronDown : ChevronRight}
          label={`${isOpen ? 'Fold' : 'Unfold'} ${name}`}
          look="quiet"
          onClick={() => setOpen(!isOpen)}
        />
        <h3>{name}</h3>
        {status && status !== 'modified' && <Pill>{status}</Pill>}
        <LineCounts {...file} />
        {draft && (
          <Button
            icon={MessageSquarePlus}
            label={`Comment on ${name}`}
            look="quiet"
            onClick={() => draft.put(path, 0, own ?? '')}
          />
        )}
      </header>
      {draft && own !== undefined && (
        <CommentBox
          label="Your comment on the file"
          text={own}
          onChange={(text) => draft.put(path, 0, text)}
        />
      )}
      {isOpen && file.omitted && <p class="none">{revealInvisible(omissionText(file))}</p>}
      {notes.length > 0 && <p class="none">{notes.join(' ')}</p>}
      {!isOpen && isBulky && <p class="none">It has very long lines. Unfold it to read them.</p>}
      {isOpen && patch !== '' && !isFromGit && (
        <pre class="tall" tabIndex={0}>
          {revealInvisible(patch)}
        </pre>
      )}
      {isOpen && isFromGit && patch.includes('\n@@') && (
        <Lines
          isWanted={wasShown.current && patch.length === patch_length}
          path={path}
          patch={patch}
          comments={comments}
          onComment={draft && ((place, text, line) => draft.put(path, place, text, line))}
        />
      )}
    </section>
  )
}

/** A key typed in one file redraws no other. */
function useComments(draft: Draft | undefined, path: string): PatchProps['comments'] {
  const comments = draft?.on(path) ?? new Map<number, string>()
  const [, setStamp] = useState(() => JSON.stringify([...comments]))
  useLayoutEffect(
    () => draft?.entries.listen(() => setStamp(JSON.stringify([...draft.on(path)]))),
    [draft, path],
  )
  return comments
}

function Lines({ isWanted, ...props }: PatchProps & { isWanted: boolean }): VNode {
  const element = useRef<HTMLDivElement>(null)
  const [library, setLibrary] = useState<{ drawPatch: typeof drawPatch } | 'missing'>()
  useEffect(() => {
    if (isWanted) import('../patch/patch.js').then(setLibrary, () => setLibrary('missing'))
  }, [isWanted])

  const draw = typeof library === 'object' ? library.drawPatch : undefined
  useLayoutEffect(() => {
    if (element.current) draw?.(element.current, props)
  })
  useLayoutEffect(() => {
    const target = element.current
    return target ? () => draw?.(target) : undefined
  }, [draw])

  if (library === 'missing')
    return <p class="notice fault">The diff could not be loaded. Reload the page.</p>
  // It takes about its room beforehand, so that a jump to a later file lands there.
  const lines = draw ? 0 : Math.min(FIRST_LINES, props.patch.split('\n').length - 4)
  return <div class="patch" ref={element} style={{ minHeight: `${lines * LINE_PIXELS}px` }} />
}
