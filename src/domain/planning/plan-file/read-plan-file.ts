import type { PlanFile, Reading } from './plan-file.js'
import type { Readers, SourceFile } from './source-file.js'

/** Reads the text as an import does, and refuses what that refuses. An empty text has no items. */
export async function readPlanFile(
  services: Readers,
  text: string,
  reading: Reading,
): Promise<PlanFile> {
  const { readSource } = await import('./source-file.js')
  return planFileOf(services, await readSource(services, text, reading))
}

function planFileOf(services: Readers, source: SourceFile): PlanFile {
  return {
    text: source.text,
    items: source.items,
    findings: source.findings,
    async rewrite(wanted) {
      const { rewrite } = await import('./rewrite.js')
      const { file, indexes, unwritten } = await rewrite(services, source, wanted)
      return { file: planFileOf(services, file), indexes, unwritten }
    },
  }
}
