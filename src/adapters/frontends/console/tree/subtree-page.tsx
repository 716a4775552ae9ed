import type { ComponentChildren, VNode } from 'preact'
import { useLive } from '../api/use-live.js'
import { Title } from '../parts/markdown.js'
import { PageHead } from '../parts/page-head.js'
import { PendingView } from '../parts/states.js'
import { idIn, linkWith, type Route } from '../route.js'
import { Crumbs } from './crumbs.js'
import { WithPanel } from './panel.js'

interface Props {
  readonly at: Route
  readonly under: number | undefined
  readonly name: string
  readonly actions?: ComponentChildren
  readonly children: ComponentChildren
}

/** A view of everything, or of what is `under` one Creative, with the panel beside it. */
export function SubtreePage({ at, under, name, actions, children }: Props): VNode {
  const asked = under === undefined ? undefined : { id: under }
  const { answer: top, refusal } = useLive('creative_detail', asked)
  if (asked && !top) return <PendingView refusal={refusal} />

  return (
    <WithPanel id={idIn(at.query.open)}>
      <PageHead
        title={top ? `${name} of ${top.title}` : name}
        heading={
          top && (
            <a href={linkWith({ open: top.id })}>
              <Title text={top.title} />
            </a>
          )
        }
        above={top && <Crumbs view={at.view} name={name} ancestors={top.ancestors} />}
      >
        {actions}
      </PageHead>
      {children}
    </WithPanel>
  )
}
