import { X } from 'lucide-preact'
import type { ComponentChildren, ComponentProps, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { route } from '../route.js'
import { Shared, useShared } from '../shared-value.js'
import { Button } from './button.js'
import { Form } from './form.js'

/** It is given once, so a live update never changes a dialog while someone is using it. */
const dialog = new Shared<VNode | undefined>(undefined)

export function openDialog(content: VNode): void {
  dialog.set(content)
}

export function closeDialog(): void {
  dialog.set(undefined)
}

/** What was typed in a dialog is not lost to the browser's Back, or to a reload. */
let isTypedIn = false
dialog.listen(() => (isTypedIn = false))
route.listen(() => isTypedIn || closeDialog())
addEventListener('beforeunload', (event) => isTypedIn && event.preventDefault())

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

  return (
    <dialog
      ref={element}
      aria-labelledby="dialog-title"
      onCancel={closeDialog}
      onInput={({ target }) => (isTypedIn ||= target instanceof HTMLTextAreaElement)}
    >
      <header>
        <h2 id="dialog-title">{title}</h2>
        <Button icon={X} label="Close" look="quiet" onClick={closeDialog} />
      </header>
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
        onSubmit={async (values) => {
          const own = dialog.value
          await onSubmit(values)
          if (dialog.value === own) closeDialog()
        }}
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
