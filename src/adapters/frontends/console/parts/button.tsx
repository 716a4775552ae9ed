import type { LucideIcon } from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { attempt } from './toasts.js'

interface Props {
  readonly icon?: LucideIcon
  /** Its name, where it shows only an icon or its text says too little. */
  readonly label?: string
  readonly look?: 'primary' | 'danger' | 'quiet'
  readonly disabled?: boolean
  readonly pressed?: boolean
  readonly onClick: () => unknown
  readonly children?: ComponentChildren
}

/** While its action runs it ignores further clicks, and a refusal is shown. */
export function Button({
  icon: Icon,
  label,
  look,
  disabled,
  pressed,
  onClick,
  children,
}: Props): VNode {
  const [isBusy, setBusy] = useState(false)
  const click = async (): Promise<void> => {
    setBusy(true)
    await attempt(async () => onClick())
    setBusy(false)
  }
  return (
    <button
      type="button"
      class={`button ${look ?? ''} ${children ? '' : 'icon'}`}
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      aria-busy={isBusy}
      disabled={disabled}
      onClick={() => isBusy || void click()}
    >
      {Icon && <Icon size={16} />}
      {children}
    </button>
  )
}
