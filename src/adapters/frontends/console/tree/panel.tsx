import {
  Archive,
  ArchiveRestore,
  Check,
  Focus,
  FolderInput,
  Pencil,
  Plus,
  RotateCcw,
  Share2,
  Trash2,
  X,
} from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { counted, firstLine } from '../../../../domain/core/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { useLive } from '../api/use-live.js'
import { Attempts, OpenQuestions } from '../attempts/attempts.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { ActorName, When } from '../parts/labels.js'
import { Markdown, Title } from '../parts/markdown.js'
import { Pending } from '../parts/states.js'
import { go, linkTo, linkWith, route } from '../route.js'
import { TopicLinks } from '../topics/topic-links.js'
import { archiveWithCare } from '../topics/archiving.js'
import { canComplete, toggleDone, update } from './actions.js'
import { askToDelete } from './delete-dialog.js'
import { Crumbs } from './crumbs.js'
import { AddDialog } from './add-dialog.js'
import { EditDialog } from './edit-dialogs.js'
import { History } from './history.js'
import { mayEdit } from './marks.js'
import { MoveDialog } from './move-dialog.js'
import { Properties } from './properties.js'
import { ShareDialog } from './share-dialog.js'

const OF_A_SUBTREE = ['tree', 'board', 'blockers', 'overview', 'activity']

const close = (): void => go(linkWith({ open: undefined }))

/** A view, and beside it the Creative that is open, if one is. */
export function WithPanel({
  id,
  children,
}: {
  id: number | undefined
  children: ComponentChildren
}): VNode {
  return (
    <div class={id ? 'split with-panel' : 'split'}>
      <div class="view">{children}</div>
      {id && <Panel key={id} id={id} />}
    </div>
  )
}

function Panel({ id }: { id: number }): VNode {
  const { answer, refusal } = useLive('creative_detail', { id })
  const element = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    const opener = document.activeElement
    element.current?.focus()
    return () => {
      // After the redraw: on a narrow screen the opener is hidden until then.
      if (route.value.query.open === undefined && opener instanceof HTMLElement)
        queueMicrotask(() => opener.focus())
    }
  }, [])

  return (
    <aside
      class="panel"
      aria-label={`Creative ${id}`}
      tabIndex={-1}
      ref={element}
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <header>
        <Crumbs view="tree" ancestors={answer?.ancestors ?? []} />
        <span class="id">#{id}</span>
        <Button icon={X} label="Close the panel" look="quiet" onClick={close} />
      </header>
      {answer ? <Content creative={answer} /> : <Pending refusal={refusal} />}
    </aside>
  )
}

function Content({ creative }: { creative: CreativeDetail }): VNode {
  const { id, title, description, children_count } = creative
  const text = description.trimStart()
  // A title is no stand-in for a line that was cut short, or that opens a table or a fence.
  const isTitleEnough = firstLine(text).trimEnd() === title && !/^(\||```|~~~)/.test(title)
  const body = isTitleEnough ? text.slice(firstLine(text).length) : text
  const { view } = route.value
  return (
    <>
      <h2>
        <Title text={title} />
      </h2>
      <div class="actions">
        {mayEdit(creative) && <ContentActions creative={creative} />}
        {creative.may_move && <PlaceActions creative={creative} />}
      </div>
      <Properties creative={creative} />
      {body.trim() !== '' && <Markdown text={body} />}
      {children_count > 0 && (
        <div class="subtree-links">
          <a class="button" href={linkTo(OF_A_SUBTREE.includes(view) ? view : 'tree', id)}>
            <Focus size={16} /> Focus on its {counted(children_count, 'child', 'children')}
          </a>
          <a href={linkTo('overview', id)}>Its overview</a>
          <a href={linkTo('activity', id)}>Its activity</a>
        </div>
      )}
      {creative.open_questions && <OpenQuestions id={creative.origin_id ?? id} />}
      {creative.last_attempt && <Attempts task={creative} last={creative.last_attempt} />}
      <section>
        <h3>Topics</h3>
        <TopicLinks creative={creative} />
      </section>
      <section>
        <h3>History</h3>
        <History creative={creative} />
      </section>
      <p class="muted small">
        Added{' '}
        {creative.created_by && (
          <>
            by <ActorName name={creative.created_by} />,{' '}
          </>
        )}
        <When time={creative.created_at} />. Last changed <When time={creative.updated_at} />.
      </p>
    </>
  )
}

function ContentActions({ creative }: { creative: CreativeDetail }): VNode {
  const { id, state } = creative
  return (
    <>
      {canComplete(creative) && (
        <Button
          icon={state === 'done' ? RotateCcw : Check}
          look={state === 'done' || creative.attempt ? undefined : 'primary'}
          onClick={() => toggleDone(creative)}
        >
          {state === 'done' ? 'Reopen' : 'Complete'}
        </Button>
      )}
      <Button icon={Pencil} onClick={() => openDialog(<EditDialog creative={creative} />)}>
        Edit
      </Button>
      <Button
        icon={Plus}
        label="Add under it"
        onClick={() => openDialog(<AddDialog parent={creative} />)}
      />
      {creative.access === 'admin' && (
        <Button icon={Share2} label="Share" onClick={() => openDialog(<ShareDialog id={id} />)} />
      )}
    </>
  )
}

/** For a link, these act on the link and not on what it shows. */
function PlaceActions({ creative }: { creative: CreativeDetail }): VNode {
  const { id, archived: isArchived } = creative
  // By the time of the answer, the panel may show another.
  const closeIfOpen = (): void => {
    if (route.value.query.open === String(id)) close()
  }
  return (
    <>
      <Button
        icon={FolderInput}
        label="Move"
        onClick={() => openDialog(<MoveDialog creative={creative} />)}
      />
      <Button
        icon={isArchived ? ArchiveRestore : Archive}
        label={isArchived ? 'Unarchive' : 'Archive'}
        onClick={() =>
          isArchived
            ? update(id, { archived: false })
            : archiveWithCare({ under: id }, () => update(id, { archived: true }))
        }
      />
      <Button icon={Trash2} label="Delete" onClick={() => askToDelete(creative, closeIfOpen)} />
    </>
  )
}
