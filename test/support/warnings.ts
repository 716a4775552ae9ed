import { vi } from 'vitest'

/** The process warnings from here to the end of the test. pleach gives each text only once. */
export function heardWarnings() {
  const heard: string[] = []
  vi.spyOn(process, 'emitWarning').mockImplementation((text) => void heard.push(String(text)))
  return heard
}
