import { useState } from 'preact/hooks'

/** Whether a row is unfolded. It lasts as long as the browser's tab. */
export function useFold(place: string, atFirst: boolean): [boolean, (isOpen: boolean) => void] {
  const key = `pleach fold ${place}`
  const [isOpen, setOpen] = useState(
    () => (sessionStorage.getItem(key) ?? String(atFirst)) === 'true',
  )
  return [
    isOpen,
    (value) => {
      sessionStorage.setItem(key, String(value))
      setOpen(value)
    },
  ]
}
