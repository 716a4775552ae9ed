import { PleachError } from '../../../ports/index.js'
import { checkLimit, LIMITS, longestFit, quoted, type Services, shorten } from '../../core/index.js'
import { nextTime } from '../../dispatch/index.js'
import { DEFINITIONS, isEntityName, triggerOf } from './definitions.js'
import { type Kind, kindOf, labelOf } from './entities.js'

export interface FolderFile {
  readonly path: string
  readonly content: string
}

export interface Fault {
  readonly file: string
  readonly line: number
  readonly problem: string
}

export interface Declared extends FolderFile {
  readonly kind: Kind
  readonly name: string
}

const LAYOUT =
  'A folder holds scripts/NAME.ts or .js, and NAME.json in connections/, triggers/ and stores/'

export function checkCaps(files: readonly FolderFile[]): void {
  const past = files[LIMITS.folderFiles.max]
  if (past) checkLimit(LIMITS.folderFiles, `With ${quoted(past.path)}, the folder`, files.length)

  let total = 0
  for (const { path, content } of files) {
    const size = new TextEncoder().encode(asStored(content)).length
    checkLimit(LIMITS.folderFileBytes, quoted(path, 200), size)
    checkLimit(LIMITS.folderBytes, `With ${quoted(path, 200)}, the folder`, (total += size))
  }
}

/** Every file is checked, so that one answer has all the faults. A path is only ever a name. */
export async function readFolder(
  services: Services,
  files: readonly FolderFile[],
  now: number,
): Promise<{ declared: Declared[]; faults: Fault[] }> {
  const declared: Declared[] = []
  const faults: Fault[] = []
  for (const file of files) {
    const path = shorten(file.path.replaceAll('\\', '/').replace(/^\.\//, ''), 200)
    const [, folder = '', stem = '', ending = ''] =
      /^(\w+)\/([^/]+)\.(\w+)$/.exec(path.toLowerCase()) ?? []
    const kind = kindOf(folder)
    const fault = (problem: string, line = 1) => faults.push({ file: path, line, problem })

    if (!kind || !(kind === 'script' ? /^[tj]s$/ : /^json$/).test(ending)) fault(LAYOUT)
    else if (!isEntityName(stem)) fault('A name is 1 to 64 of a-z, 0-9, - and _')
    else if (declared.some((other) => other.kind === kind && other.name === stem))
      fault(`${labelOf({ kind, name: stem })} is in the folder twice`)
    else {
      const content = asStored(file.content)
      for (const { message, line } of await faultsIn(services, kind, content, now))
        fault(message, line)
      declared.push({ kind, name: stem, path, content })
    }
  }
  return { declared, faults }
}

export function lineOfKey(content: string, key: PropertyKey | undefined): number {
  return lineAt(content, content.indexOf(JSON.stringify(String(key))))
}

function asStored(content: string): string {
  return content.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')
}

async function faultsIn(
  services: Services,
  kind: Kind,
  content: string,
  now: number,
): Promise<{ message: string; line: number }[]> {
  if (kind === 'script')
    return [await services.sandbox.check(content)].filter((fault) => fault !== undefined)

  let json: unknown
  try {
    json = JSON.parse(kind === 'store' && content.trim() === '' ? '{}' : content)
  } catch (error) {
    return [{ message: 'It is not valid JSON', line: lineOfJsonFault(content, error) }]
  }

  const issues = DEFINITIONS[kind].safeParse(json).error?.issues ?? []
  const faults = issues.map((issue) => ({
    message: shorten(`${issue.path.join('.')} ${issue.message}`.trim(), 300),
    line: lineOfKey(
      content,
      issue.code === 'unrecognized_keys'
        ? issue.keys[0]
        : issue.path.findLast((key) => typeof key === 'string'),
    ),
  }))
  const trigger = kind === 'trigger' && faults.length === 0 ? triggerOf(content) : undefined
  if (trigger?.on !== 'cron') return faults.slice(0, 10)

  const next = await nextTime(services, trigger, now).catch((error: unknown) =>
    error instanceof PleachError ? error.message : Promise.reject(error),
  )
  if (typeof next === 'number') return []
  const message = next ?? 'The schedule never fires again'
  return [{ message, line: lineOfKey(content, 'schedule') }]
}

/** The parser's own words are not passed on: they quote the file, which may hold a credential. */
function lineOfJsonFault(content: string, error: unknown): number {
  const isOnlyCutShort = (text: string): boolean => {
    try {
      JSON.parse(text)
      return true
    } catch (fault) {
      return (
        /end of JSON/.test(String(fault)) ||
        Number(/position (\d+)/.exec(String(fault))?.[1]) >= text.length
      )
    }
  }
  const position = /position (\d+)/.exec(String(error))?.[1]
  return position === undefined
    ? lineAt(content, longestFit(content, isOnlyCutShort).length)
    : lineAt(content, Number(position))
}

function lineAt(content: string, index: number): number {
  return content.slice(0, Math.max(0, index)).split('\n').length
}
