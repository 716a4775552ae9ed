import './tree.css'
import { Columns3, ListTree, Plus, Trash2, Upload, Waypoints } from 'lucide-preact'
import type { VNode } from 'preact'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { Title } from '../parts/markdown.js'
import { PageHead } from '../parts/page-head.js'
import { PendingView } from '../parts/states.js'
import { go, idIn, linkTo, linkWith, type Route } from '../route.js'
import { Board } from './board.js'
import { Crumbs } from './crumbs.js'
import { AddDialog } from './add-dialog.js'
import { Graph } from './graph.js'
import { ImportDialog } from './import-dialog.js'
import { mayEdit, Progress, useMayAddAtTop } from './marks.js'
import { Outline } from './outline.js'
import { WithPanel } from './panel.js'

const TABS = [
  { view: 'tree', name: 'Outline', Icon: ListTree },
  { view: 'board', name: 'Board', Icon: Columns3 },
  { view: 'blockers', name: 'Blockers', Icon: Waypoints },
]

/** The whole tree, or the subtree `under` one Creative, in one of three ways. */
export function TreePage({ at, under }: { at: Route; under: number | undefined }): VNode {
  const { answer: top, refusal } = useLive(
    'creative_detail',
    under === undefined ? undefined : { id: under },
  )
  const mayAddAtTop = useMayAddAtTop()
  if (under !== undefined && !top) return <PendingView refusal={refusal} />

  const filter = {
    include_done: at.query.done !== 'hide',
    include_archived: at.query.archived === 'show',
  }
  const mayAdd = top ? mayEdit(top) : mayAddAtTop
  const starters = mayAdd && (
    <>
      <Button icon={Upload} onClick={() => openDialog(<ImportDialog parent={top} />)}>
        Import
      </Button>
      <Button icon={Plus} look="primary" onClick={() => openDialog(<AddDialog parent={top} />)}>
        Add
      </Button>
    </>
  )
  return (
    <WithPanel id={idIn(at.query.open)}>
      <PageHead
        title={top?.title ?? 'Tree'}
        heading={
          top && (
            <a href={linkWith({ open: top.id })}>
              <Title text={top.title} />
            </a>
          )
        }
        above={top && <Crumbs view={at.view} ancestors={top.ancestors} />}
      >
        {top && !top.leaf && <Progress row={top} />}
        {starters}
      </PageHead>
      <div class="toolbar">
        <nav class="tabs" aria-label="Ways to see the tree">
          {TABS.map(({ view, name, Icon }) => (
            <a
              key={view}
              href={linkTo(view, under, at.query)}
              aria-current={view === at.view ? 'page' : undefined}
            >
              <Icon size={16} /> {name}
            </a>
          ))}
        </nav>
        {at.view === 'tree' && (
          <div class="filters">
            <Filter
              label="Done"
              isOn={filter.include_done}
              toggled={{ done: filter.include_done ? 'hide' : undefined }}
            />
            <Filter
              label="Archived"
              isOn={filter.include_archived}
              toggled={{ archived: filter.include_archived ? undefined : 'show' }}
            />
            <a class="button quiet icon" href={linkTo('trash')} aria-label="Trash" title="Trash">
              <Trash2 size={16} />
            </a>
          </div>
        )}
      </div>
      {at.view === 'tree' && (
        <Outline key={under} under={under} filter={filter} starters={starters} />
      )}
      {at.view === 'board' && <Board key={under} under={under} mayAdd={mayAdd} />}
      {at.view === 'blockers' && <Graph key={under} under={under} mayAdd={mayAdd} />}
    </WithPanel>
  )
}

function Filter({
  label,
  isOn,
  toggled,
}: {
  label: string
  isOn: boolean
  toggled: Route['query']
}): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={isOn} onChange={() => go(linkWith(toggled))} />
      <span>
        <span class="unseen">Show </span>
        {label}
      </span>
    </label>
  )
}
