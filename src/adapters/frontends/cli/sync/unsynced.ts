import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { counted, step } from '../../../../domain/core/index.js'
import { type NextStep, PleachError } from '../../../../ports/index.js'
import { shellQuote } from '../../kit/shell-quote.js'
import { realPathOf } from '../disk/text-file.js'
import type { Opened } from '../host.js'
import { STDIN } from '../input.js'
import type { Terminal } from '../terminal.js'
import { nameIn, openProject, tiesOf } from './project.js'
import { hasTiedList } from './list-place.js'
import { readTiedList } from './tied-list.js'

export async function unsyncedStep(
  top: string,
  workspace: Pick<Opened, 'call'>,
): Promise<NextStep | undefined> {
  const list = await readTiedList(top)
  const tied = new Set((await tiesOf(workspace, list.repository)).map(({ file }) => file))
  const [first, ...others] = list.files.filter(
    ({ file }) => !tied.has(file) && existsSync(join(top, file)),
  )
  if (!first) return undefined

  const where =
    others.length > 0 ? `${first.file} and ${counted(others.length, 'more file')}` : first.file
  return step(
    `This project keeps its plan in ${where}. Bring it into the tree`,
    'creative_sync',
    {},
  )
}

/** An import of it would be a second tree. */
export async function refuseImportOfTied(path: string, terminal: Terminal): Promise<void> {
  const top = realPathOf(terminal.host.topOf(terminal.target))
  const name = path === STDIN || !hasTiedList(top) ? undefined : nameIn(top, path)
  if (name === undefined) return

  const { list, ties } = await openProject(terminal)
  if (![...list.files, ...ties].some(({ file }) => file === name)) return
  throw new PleachError(
    'conflict',
    `${path} is kept in step with the tree, and an import would be a second copy. If you want one: pleach import - < ${shellQuote(path)}`,
    { next: [step('Bring in its changes', 'creative_sync', { file: path })] },
  )
}
