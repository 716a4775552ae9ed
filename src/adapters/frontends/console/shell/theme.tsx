import { Moon, Sun } from 'lucide-preact'
import type { VNode } from 'preact'
import { Button } from '../parts/button.js'
import { Shared, useShared } from '../shared-value.js'

const KEY = 'pleach theme'
const system = matchMedia('(prefers-color-scheme: dark)')
const isDark = new Shared(false)

function apply(): void {
  const chosen = localStorage.getItem(KEY)
  document.documentElement.style.colorScheme = chosen ?? ''
  isDark.set(chosen ? chosen === 'dark' : system.matches)
}

/** Choosing what the system has anyway goes back to following the system. */
function choose(dark: boolean): void {
  if (dark === system.matches) localStorage.removeItem(KEY)
  else localStorage.setItem(KEY, dark ? 'dark' : 'light')
  apply()
}

apply()
system.addEventListener('change', apply)

export function ThemeSwitch(): VNode {
  const dark = useShared(isDark)
  return (
    <Button
      icon={dark ? Sun : Moon}
      label={dark ? 'Use the light theme' : 'Use the dark theme'}
      look="quiet"
      onClick={() => choose(!dark)}
    />
  )
}
