import { ChevronRight, Plus, Sprout } from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import type { CreativeRow } from '../../../../domain/planning/index.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { Title } from '../parts/markdown.js'
import { Paged } from '../parts/paged.js'
import { Empty } from '../parts/states.js'
import { attempt } from '../parts/toasts.js'
import { canComplete, toggleDone } from './actions.js'
import { AddDialog } from './add-dialog.js'
import { useFold } from './folds.js'
import { Marks, mayEdit, Progress, StateIcon } from './marks.js'
import { OpenLink } from './open-link.js'
import { dragHandlers, steer } from './outline-moves.js'

const PAGE = 30

/** A list this short at the top starts unfolded, so that a new plan shows its tasks. */
const FEW = 6

interface Filter {
  readonly include_done: boolean
  readonly include_archived: boolean
}

interface Props {
  readonly under: number | undefined
  readonly filter: Filter
  /** The buttons that add something. */
  readonly starters: ComponentChildren
}

export function Outline({ under, filter, starters }: Props): VNode {
  const empty = filter.include_done ? (
    <Empty icon={Sprout} title={under ? 'Nothing is under this yet' : 'Nothing is planned yet'}>
      <p>
        {starters
          ? 'Add a task, or import a Markdown plan or a Beads, Task Master or Backlog.md tracker.'
          : 'What others add or share with you shows here.'}
      </p>
      <div class="actions">{starters}</div>
    </Empty>
  ) : (
    <Empty icon={Sprout} title="Nothing is open here">
      <p>Tick “Done” to see what is finished.</p>
    </Empty>
  )
  // Opening the panel redraws the page, and must not redraw thousands of rows.
  const list = useMemo(
    () => <Branch id={under} trail={[]} filter={filter} empty={empty} />,
    [filter.include_done, filter.include_archived, Boolean(starters)],
  )
  return (
    <div class="scroller outline" onKeyDown={steer}>
      {list}
      <p class="keys roomy">
        <kbd>↑</kbd> <kbd>↓</kbd> select · <kbd>←</kbd> <kbd>→</kbd> fold
        {starters && (
          <>
            {' '}
            · drag, or <kbd>Alt</kbd> <kbd>↑</kbd> <kbd>↓</kbd>, to move
          </>
        )}
      </p>
    </div>
  )
}

interface BranchProps {
  readonly id: number | undefined
  /** The ids of the rows above. */
  readonly trail: readonly number[]
  readonly filter: Filter
  readonly empty: VNode
}

function Branch({ id, trail, filter, empty }: BranchProps): VNode {
  return (
    <Paged
      command="creative_children"
      args={{ id, ...filter, limit: PAGE }}
      byHand={trail.length > 0}
    >
      {({ creatives }, isFirst) =>
        creatives.length === 0 ? (
          isFirst && empty
        ) : (
          <ul>
            {creatives.map((row) => (
              <Row
                key={row.id}
                row={row}
                trail={trail}
                filter={filter}
                startsOpen={isFirst && trail.length < 2 && creatives.length <= FEW}
              />
            ))}
          </ul>
        )
      }
    </Paged>
  )
}

function Row({
  row,
  trail,
  filter,
  startsOpen,
}: Pick<BranchProps, 'trail' | 'filter'> & { row: CreativeRow; startsOpen: boolean }): VNode {
  const own = useMemo(() => [...trail, row.id], [])
  const [isOpen, setOpen] = useFold(own.join('/'), startsOpen && row.state !== 'done')
  const [dropsAt, setDropsAt] = useState('')
  const isEditable = mayEdit(row)
  const branch = useMemo(
    () => (
      <Branch
        id={row.id}
        trail={own}
        filter={filter}
        empty={<p class="none">All of it is done.</p>}
      />
    ),
    [filter],
  )

  return (
    <li data-id={row.id} data-sortable={(row.may_move && row.may_put_beside) || undefined}>
      <div
        class={`row ${row.state} ${row.children_count > 0 ? 'parent' : ''} ${dropsAt}`}
        {...dragHandlers(row, setDropsAt)}
      >
        {row.children_count > 0 ? (
          <button
            class="fold"
            aria-expanded={isOpen}
            aria-label={`Children of ${row.title}`}
            onClick={() => setOpen(!isOpen)}
          >
            <ChevronRight size={16} />
          </button>
        ) : (
          <span class="fold" />
        )}
        {isEditable && canComplete(row) ? (
          <button
            class="tick"
            aria-label={`${row.state === 'done' ? 'Reopen' : 'Complete'} ${row.title}`}
            onClick={() => void attempt(() => toggleDone(row))}
          >
            <StateIcon state={row.state} />
          </button>
        ) : (
          <span class="tick">
            <StateIcon state={row.state} />
          </span>
        )}
        <OpenLink class="title" id={row.id}>
          <span class="clipped">
            <Title text={row.title} />
          </span>
          <span class="id">#{row.id}</span>
        </OpenLink>
        <Marks row={row} />
        {!row.leaf && <Progress row={row} />}
        {isEditable && (
          <Button
            icon={Plus}
            look="quiet"
            label={`Add under ${row.title}`}
            onClick={() => openDialog(<AddDialog parent={row} onAdded={() => setOpen(true)} />)}
          />
        )}
      </div>
      {isOpen && row.children_count > 0 && <div class="children">{branch}</div>}
    </li>
  )
}
