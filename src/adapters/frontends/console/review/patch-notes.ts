const PLAIN = '100644'
const KINDS: Partial<Record<string, string>> = {
  [PLAIN]: 'a plain file',
  '100755': 'an executable file',
  '120000': 'a symbolic link',
  '160000': 'a submodule',
}

/** What a patch changes that none of its lines shows. A line of content never starts as these do. */
export function notesOn(patch: string): string[] {
  const modeAfter = (start: string) =>
    new RegExp(`(?:^|\\n)(?:${start}) (\\d+)\\n`).exec(patch)?.[1]
  const kindOf = (mode: string) => KINDS[mode] ?? `of mode ${mode}`
  const before = modeAfter('old mode|deleted file mode')
  const after = modeAfter('new mode|new file mode')
  const only = before ?? after ?? modeAfter('index \\S+') ?? PLAIN
  const isLink = [before, after, only].includes('120000')

  const lacksBreak = (sign: string) =>
    new RegExp(`\\n[${sign}][^\\n]*\\n\\\\ `).test(patch) && !isLink
  return [
    ...(before && after
      ? [`It was ${kindOf(before)}, and is now ${kindOf(after)}.`]
      : only === PLAIN
        ? []
        : [`It is ${kindOf(only)}.`]),
    ...(lacksBreak('-') ? ['The old file had no line break at its end.'] : []),
    ...(lacksBreak('+') ? ['The new file has no line break at its end.'] : []),
  ]
}
