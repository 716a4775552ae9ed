import type { RefObject } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'

/** Gives the ref for an element, and whether that is in view. */
export function useOnScreen<Target extends Element>(
  assumed: boolean,
): [RefObject<Target | null>, boolean] {
  const element = useRef<Target>(null)
  const [isShown, setShown] = useState(assumed)
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) =>
      setShown(entries.at(-1)?.isIntersecting ?? false),
    )
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [])
  return [element, isShown]
}
