const NOT_ASCII = /[^\0-\x7f]/

/** The form in which text is compared when letter case and Unicode normal form do not count. */
export function foldText(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase()

  // Going through upper case joins ß with ss. Final sigma depends on its place in a word, which
  // would make a prefix differ from the word that it starts.
  const lower = text.normalize('NFD').toLowerCase().toUpperCase().toLowerCase()
  return lower.replaceAll('ς', 'σ').normalize('NFC')
}

export function splitWords(query: string): string[] {
  return query.split(/\s+/).filter((word) => word !== '')
}
