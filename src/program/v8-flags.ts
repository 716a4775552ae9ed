/**
 * Sets a flag of V8 until the process ends. It is then put back to `usual`, because a code cache
 * that is written under other flags than a start has is refused.
 */
export function setUntilExit(flag: string, value: number, usual: number): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8')
  setFlagsFromString(`--${flag}=${value}`)
  process.prependOnceListener('exit', () => setFlagsFromString(`--${flag}=${usual}`))
}
