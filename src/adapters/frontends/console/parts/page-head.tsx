import type { ComponentChildren, VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { Shared } from '../shared-value.js'

export const pageTitle = new Shared('')

interface Props {
  readonly title: string
  /** In place of the plain title. */
  readonly heading?: ComponentChildren
  readonly above?: ComponentChildren
  readonly children?: ComponentChildren
}

/** It also names the browser's tab. */
export function PageHead({ title, heading, above, children }: Props): VNode {
  useEffect(() => pageTitle.set(title), [title])
  return (
    <header class="page-head">
      <div class="page-title">
        {above}
        <h1 dir="auto">{heading ?? title}</h1>
      </div>
      <div class="actions">{children}</div>
    </header>
  )
}
