import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'

interface Props {
  readonly label: string
  readonly text: string
  /** With no text, the comment is removed. */
  readonly onChange: (text: string | undefined) => void
}

/** What is typed here is part of the review at once, so there is no Save to forget. */
export function CommentBox({ label, text, onChange }: Props): VNode {
  const field = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => {
    if (text === '') field.current?.focus()
  }, [])

  return (
    <div class="comment-box">
      <textarea
        ref={field}
        aria-label={label}
        placeholder="What has to change here?"
        rows={2}
        value={text}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
      <button type="button" class="button quiet" onClick={() => onChange(undefined)}>
        Remove
      </button>
    </div>
  )
}
