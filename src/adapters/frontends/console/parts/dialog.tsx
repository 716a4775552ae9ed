import { X } from 'lucide-preact'
import type { ComponentChildren, ComponentProps, VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { route } from '../route.js'
import { Shared, useShared } from '../shared-value.js'
import { Button } from './button.js'
import { Form } from './form.js'

const WORTH_KEEPING = 'textarea, input[type=text], input[type=password], input[type=file]'

/** It is given once, so a live update never changes a dialog while someone is using it. */
const dialog = new Shared<VNode | undefined>(undefined)

export function openDialog(content: VNode): void {
  dialog.set(content)
}

export function closeDialog(): void {
  dialog.set(undefined)
}

/** Closes the open dialog once the work has succeeded, unless another has taken its place by then. */
export async function closeAfter(work: () => Promise<unknown>): Promise<void> {
  const own = dialog.value
  await work()
  if (dialog.value === own) closeDialog()
}

/** What was typed in a dialog is not lost to Esc, to the browser's Back, or to a reload. */
let isTypedIn = false
dialog.listen(() => (isTypedIn = false))
route.listen(() => isTypedIn || closeDialog())
addEventListener('beforeunload', (event) => isTypedIn && event.preventDefault())

/** For a dialog that stays open after its form has been sent. */
export function markSent(): void {
  isTypedIn = false
}

export function Dialogs(): VNode {
  return <>{useShared(dialog)}</>
}

export function Dialog({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const element = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const shown = element.current
    const opener = document.activeElement
    shown?.showModal()
    shown?.querySelector<HTMLElement>('input, textarea, select, form button')?.focus()
    return () => {
      shown?.close()
      if (opener instanceof HTMLElement) opener.focus()
    }
  }, [])

  const [isAsking, setAsking] = useState(false)
  const leave = (event?: Event): void => {
    // Left to itself, the browser closes a dialog on the second Esc.
    event?.preventDefault()
    if (isTypedIn) setAsking(true)
    else closeDialog()
  }
  const noteInput = ({ target }: Event): void => {
    isTypedIn ||= target instanceof Element && target.matches(WORTH_KEEPING)
    setAsking(false)
  }

  return (
    <dialog
      ref={element}
      aria-labelledby="dialog-title"
      onKeyDown={(event) => event.key === 'Escape' && !event.isComposing && leave(event)}
      onCancel={(event) => event.target === element.current && leave(event)}
      onInput={noteInput}
    >
      <header>
        <h2 id="dialog-title">{title}</h2>
        <Button icon={X} label="Close" look="quiet" onClick={leave} />
      </header>
      {isAsking && (
        <div
          class="notice warning"
          role="alert"
          ref={(notice) => notice?.scrollIntoView({ block: 'nearest' })}
        >
          <span>What you typed here has not been sent.</span>
          <Button onClick={closeDialog}>Discard it</Button>
        </div>
      )}
      {children}
    </dialog>
  )
}

/** It closes when its action has succeeded, unless that opened another dialog. */
export function FormDialog({
  title,
  onSubmit,
  ...form
}: ComponentProps<typeof Form> & { title: string }): VNode {
  return (
    <Dialog title={title}>
      <Form
        {...form}
        others={<Button onClick={closeDialog}>Cancel</Button>}
        onSubmit={(values) => closeAfter(() => onSubmit(values))}
      />
    </Dialog>
  )
}

/** For what cannot be undone. */
export function confirmFirst(
  title: string,
  consequence: string,
  submit: string,
  work: () => Promise<unknown>,
): void {
  openDialog(
    <FormDialog title={title} submit={submit} isDangerous onSubmit={work}>
      <p>{consequence}</p>
    </FormDialog>,
  )
}
