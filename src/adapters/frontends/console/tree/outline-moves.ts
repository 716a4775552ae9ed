import type { HTMLAttributes, TargetedDragEvent, TargetedKeyboardEvent } from 'preact'
import type { CreativeRow } from '../../../../domain/planning/index.js'
import { attempt } from '../parts/toasts.js'
import { idIn } from '../route.js'
import { update } from './actions.js'
import { mayEdit } from './marks.js'

const DRAGGED = 'application/x-pleach-creative'

/** The arrow keys, in the outline. */
export function steer(event: TargetedKeyboardEvent<HTMLElement>): void {
  const item = event.target instanceof Element ? event.target.closest('li') : null
  if (!item || !event.key.startsWith('Arrow') || event.ctrlKey || event.metaKey) return
  const step = event.key === 'ArrowDown' ? 1 : event.key === 'ArrowUp' ? -1 : 0
  // Alt with left or right is the browser's own way back and forth.
  if (event.altKey && step === 0) return
  event.preventDefault()

  const items = [...event.currentTarget.querySelectorAll('li')]
  const parentOf = (one: Element) => one.parentElement?.closest('li')
  const fold = item.querySelector<HTMLElement>(':scope > .row > button.fold')
  const isOpen = fold?.ariaExpanded === 'true'
  if (event.altKey) {
    const siblings = items.filter((one) => parentOf(one) === parentOf(item) && one.dataset.sortable)
    if (!siblings.includes(item)) return
    return swap(item, siblings[siblings.indexOf(item) + step], step)
  }
  if (step !== 0) return focusOn(items[items.indexOf(item) + step])
  if (event.key === 'ArrowLeft') return isOpen ? fold.click() : focusOn(parentOf(item))
  return isOpen ? focusOn(item.querySelector('li')) : fold?.click()
}

function focusOn(item: Element | null | undefined): void {
  item?.querySelector<HTMLElement>('.title')?.focus()
}

function swap(item: HTMLElement, other: HTMLElement | undefined, step: number): void {
  const [id, otherId] = [idIn(item.dataset.id), idIn(other?.dataset.id)]
  if (!id || !otherId) return
  // A row loses the focus when it moves in the page.
  const refocus = new MutationObserver(() => {
    refocus.disconnect()
    focusOn(document.querySelector(`.outline li[data-id="${id}"]`))
  })
  refocus.observe(item.parentElement ?? item, { childList: true })
  void attempt(() =>
    update(id, step > 0 ? { after_id: otherId } : { before_id: otherId }).catch(
      (error: unknown) => {
        refocus.disconnect()
        throw error
      },
    ),
  )
}

/** Dropped on a row's upper or lower edge, a Creative goes beside it; on its middle, under it. */
export function dragHandlers(
  row: CreativeRow,
  show: (where: string) => void,
): HTMLAttributes<HTMLDivElement> {
  const { id } = row
  const whereOf = ({ currentTarget, clientY }: TargetedDragEvent<HTMLDivElement>) => {
    const { top, height } = currentTarget.getBoundingClientRect()
    const depth = (clientY - top) / height
    if (row.may_put_beside && depth < 0.25) return 'before_id'
    if (row.may_put_beside && depth > 0.75) return 'after_id'
    return mayEdit(row) ? 'parent_id' : undefined
  }
  return {
    draggable: row.may_move,
    onDragStart: ({ dataTransfer }) => row.may_move && dataTransfer?.setData(DRAGGED, String(id)),
    onDragOver(event) {
      const where = whereOf(event)
      if (!where || !event.dataTransfer?.types.includes(DRAGGED)) return show('')
      event.preventDefault()
      show(`drop-${where}`)
    },
    onDragLeave: () => show(''),
    onDrop(event) {
      event.preventDefault()
      show('')
      const dragged = idIn(event.dataTransfer?.getData(DRAGGED))
      const where = whereOf(event)
      if (where && dragged && dragged !== id) void attempt(() => update(dragged, { [where]: id }))
    },
  }
}
