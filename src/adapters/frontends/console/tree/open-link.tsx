import type { ComponentChildren, CSSProperties, VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { linkWith, route } from '../route.js'

interface Props {
  readonly id: number
  readonly class: string
  readonly style?: CSSProperties
  readonly children: ComponentChildren
}

/** Opens a Creative in the panel. Of thousands of these, a change of route redraws only those that it concerns. */
export function OpenLink({ id, children, ...look }: Props): VNode {
  const isOpen = (): boolean => route.value.query.open === String(id)
  const [, setOpen] = useState(isOpen)
  useLayoutEffect(() => route.listen(() => setOpen(isOpen())), [id])
  return (
    <a
      {...look}
      href={linkWith({ open: id })}
      draggable={false}
      aria-current={isOpen() || undefined}
    >
      {children}
    </a>
  )
}
