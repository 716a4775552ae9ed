/** A pattern with Unicode classes is slow to build, so this leaves it out of the program's start. */
export function patternOnUse(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined
  return () => (pattern ??= new RegExp(source, flags))
}
