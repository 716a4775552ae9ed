// One gesture does one thing, to the thing that was read. These rules hold for the whole page.

/** About as long as it takes to notice that something else is under the pointer. */
const SETTLE_MS = 600

let pointer: { readonly x: number; readonly y: number } | undefined
let aimedAt: { readonly button?: Element; readonly name?: string } = {}
const settling = new Map<Element, number>()

export function guardGestures(): void {
  addEventListener('pointermove', aim, true)
  addEventListener('pointerdown', aim, true)
  // Scrolling is the person's own move.
  addEventListener('scroll', () => (aimedAt = underPointer()), true)
  addEventListener('click', ignoreUnmeant, true)
  addEventListener('keydown', ignoreHeldEnter, true)
  new MutationObserver(noticeArrival).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['aria-label'],
  })
}

function aim({ clientX, clientY }: PointerEvent): void {
  pointer = { x: clientX, y: clientY }
  aimedAt = underPointer()
}

function underPointer(): typeof aimedAt {
  const button = pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest('button')
  return button ? { button, name: button.ariaLabel ?? button.textContent } : {}
}

/** A button that slides under a resting pointer, or changes its meaning there, waits a moment. */
function noticeArrival(): void {
  const before = aimedAt
  aimedAt = underPointer()
  const { button, name } = aimedAt
  if (!button || (button === before.button && name === before.name)) return

  clearTimeout(settling.get(button))
  button.ariaDisabled = 'true'
  const settle = (): void => {
    settling.delete(button)
    button.ariaDisabled = null
  }
  settling.set(button, setTimeout(settle, SETTLE_MS))
}

/** `detail` counts the clicks of one gesture, and is 0 for a key. */
function ignoreUnmeant(event: MouseEvent): void {
  const control = event.target instanceof Element && event.target.closest('button, a')
  if (!control || event.detail === 0) return
  if (event.detail === 1 && !settling.has(control)) return
  event.preventDefault()
  event.stopPropagation()
}

function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.repeat && event.key === 'Enter' && !(event.target instanceof HTMLTextAreaElement))
    event.preventDefault()
}
