import type { RefObject, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useViewer } from '../api/viewer.js'
import { Who } from '../parts/labels.js'

const SHOWN = 6
const BEING_TYPED = /(?:^|[\s(])@([^\s@]*)$/

export interface Mentions {
  readonly list: VNode | undefined
  /** The id of the name that Enter would take. */
  readonly activeId: string | undefined
  /** To be called after each change to the text or the caret. */
  look(): void
  /** Whether the list handled the key. */
  takesKey(event: KeyboardEvent): boolean
}

/** Offers the names of the others here while an @ is being typed. */
export function useMentions(
  field: RefObject<HTMLTextAreaElement | null>,
  others: readonly { readonly name: string }[],
  onChanged: () => void,
): Mentions {
  const [typed, setTyped] = useState<string | undefined>(undefined)
  const [steps, setSteps] = useState(0)
  const { team } = useViewer()
  const isTyped = (word: string) =>
    typed !== undefined && word.toLowerCase().startsWith(typed.toLowerCase())
  const shownWords = (name: string) =>
    team.find((actor) => actor.name === name)?.display_name?.split(' ') ?? []
  const names = others
    .filter(({ name }) => [name, ...shownWords(name)].some(isTyped))
    .slice(0, SHOWN)
    .map(({ name }) => name)
  const active = ((steps % names.length) + names.length) % names.length

  const take = (name = ''): void => {
    const caret = field.current?.selectionStart ?? 0
    field.current?.setRangeText(`${name} `, caret - (typed?.length ?? 0), caret, 'end')
    setTyped(undefined)
    onChanged()
  }
  const keys: Partial<Record<string, () => void>> = {
    ArrowDown: () => setSteps(steps + 1),
    ArrowUp: () => setSteps(steps - 1),
    Enter: () => take(names[active]),
    Tab: () => take(names[active]),
    Escape: () => setTyped(undefined),
  }

  return {
    activeId: names.length > 0 ? `mention-${active}` : undefined,
    list:
      names.length === 0 ? undefined : (
        <ul class="mentions" role="listbox" aria-label="Names">
          {names.map((name, at) => (
            <li
              key={name}
              id={`mention-${at}`}
              role="option"
              aria-selected={at === active}
              onMouseDown={(event) => {
                event.preventDefault()
                take(name)
              }}
            >
              <Who name={name} />
            </li>
          ))}
        </ul>
      ),
    look() {
      const { value = '', selectionStart = 0 } = field.current ?? {}
      setTyped(
        BEING_TYPED.exec(value.slice(Math.max(0, selectionStart - 200), selectionStart))?.[1],
      )
      setSteps(0)
    },
    takesKey(event) {
      const act = names.length > 0 ? keys[event.key] : undefined
      if (act) event.preventDefault()
      act?.()
      return act !== undefined
    },
  }
}
