import { existsSync, readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { step } from '../../domain/commands/command.js'
import { checkLimit, LIMITS, RANGES } from '../../domain/commands/limits.js'
import { kindOf } from '../../domain/entities/entities.js'
import { checkCaps, type FolderFile } from '../../domain/entities/read-folder.js'
import { NO_PROCESS, type RunPayload, runText } from '../../domain/runs/payload.js'
import { isOver } from '../../domain/runs/runs.js'
import { type Args, isOn, textOf } from './form.js'
import { readText, unreadable } from './input.js'
import type { Form, Session } from './session.js'

const RUN = { run: 'RUN' }

function form(
  words: string,
  positionals: Form['positionals'],
  summary: string,
  ...examples: string[]
): Form {
  return {
    words,
    positionals,
    summary,
    examples: examples.map((example) => `${words} ${example}`.trim()),
    command: words,
  }
}

export const scriptForms: readonly Form[] = [
  form('authoring-pack', {}, 'Read how to write a folder of scripts', ''),
  {
    ...form(
      'apply',
      { folder: 'FOLDER' },
      'Check a folder, and apply all of it or nothing',
      'automation --dry-run',
      'automation --prune',
    ),
    omit: ['files'],
    run: async ({ folder, ...flags }, session) =>
      session.answer('apply', { ...flags, files: await filesIn(textOf(folder) ?? '') }),
  },
  form(
    'entity',
    { kind: '[KIND]', name: '[NAME]' },
    'List entities, show one, or delete one',
    '',
    'script on-order --version 2',
  ),
  form('describe', { name: '[NAME]' }, 'See what uses what, and what is missing', '', 'on-order'),
  form(
    'lock',
    { name: 'NAME' },
    'Keep others from applying over an entity',
    'on-order --reason "Debugging"',
  ),
  {
    ...form(
      'run',
      { script: 'SCRIPT' },
      'Run a script, and follow it to its outcome',
      'on-order --input order.json',
      'on-order --debug --wait 10s',
    ),
    description:
      'Start a script. The terminal follows the run through any pause, which another terminal ends with "continue", and exits on its outcome. With --wait it returns at the first pause. Asking twice starts twice.',
    // As `file`, a `-` reaches the form unread, so what is piped in is never taken for a path.
    omit: ['input'],
    aliases: { input: 'file' },
    flags: {
      file: { type: 'string', description: 'A JSON file, or - for standard input' },
      'no-wait': {
        type: 'boolean',
        description: 'Start the run and return at once, without following it',
      },
    },
    run,
  },
  form(
    'probe',
    { connection: 'CONNECTION', path: 'PATH' },
    'Send one request on a connection',
    'shop /orders/1',
  ),
  form('sessions', {}, 'List paused and parked runs', ''),
  form('position', RUN, 'See where a run stands', '4'),
  {
    ...form(
      'continue',
      RUN,
      'Take a run one step on, or to its end',
      '4 --to-end',
      '4 --answer yes',
    ),
    async run(args, session) {
      const answer = await session.workspace.call('continue', {
        ...args,
        run: textOf(args.run) ?? '',
      })
      return 'status' in answer
        ? follow(answer, false, session)
        : session.print(answer, () => `Run ${answer.run} has your answer.`)
    },
  },
  form('abort', RUN, 'Stop a run for good', '4'),
  form('history', { run: '[RUN]' }, "See a run's calls, or the recent runs", '', '4'),
  form('inspect', { ...RUN, step: 'STEP' }, 'See one call whole', '4 2'),
]

async function run({ file, ...args }: Args, session: Session): Promise<void> {
  const path = textOf(file)
  const input = path === undefined || isDocument(path) ? path : await readText(path, LIMITS.request)
  const started = await session.workspace.call('run', {
    ...args,
    script: textOf(args.script) ?? '',
    input,
  })
  if (isOn(args['no-wait']) || 'wait' in args) return leave(started, session)
  await follow(started, true, session)
}

function isDocument(text: string): boolean {
  return /^\s*[[{"]/.test(text) && !existsSync(text)
}

/** Through sleeps and, if `isPatient`, through all that waits for a person. A failed run is a refusal. */
async function follow(first: RunPayload, isPatient: boolean, session: Session): Promise<void> {
  const { err, workspace } = session
  let told: string | undefined
  let payload = first
  for (let isFirst = true; isFirst || !isOver(payload); isFirst = false) {
    const needsSomeone =
      payload.status === 'paused' ||
      (payload.status === 'waiting' && payload.pending?.call !== 'ctx.sleep')
    if (needsSomeone && !isPatient) break
    const stand = `${payload.steps} ${payload.waiting_for}`
    if (needsSomeone && told !== stand) {
      err.text(runText(payload))
      session.printSteps(err, payload.next)
      err.text('Waiting for that, from another terminal. Ctrl-C leaves the run as it stands.')
    }
    told = stand
    payload = await workspace.call('run_wait', {
      run: payload.run,
      past_step: needsSomeone ? payload.steps : undefined,
      wait: RANGES.waitSeconds.most,
    })
  }
  session.print(payload, runText)
}

/** Without a server, the run stops when this command ends. */
function leave(payload: RunPayload, session: Session): void {
  const isStranded =
    !session.target.door && (payload.status === 'running' || payload.pending?.call === 'ctx.sleep')
  const stranded = isStranded ? [step(NO_PROCESS, 'continue', { run: String(payload.run) })] : []
  session.print({ ...payload, next: [...stranded, ...payload.next] }, runText)
}

/** What lies in the four folders. A README or a tsconfig beside them is none of ours. */
async function filesIn(folder: string): Promise<FolderFile[]> {
  let paths: string[]
  try {
    paths = readdirSync(folder)
      .filter((name) => kindOf(name))
      .flatMap((name) => readdirSync(join(folder, name), { recursive: true, withFileTypes: true }))
      .filter((entry) => !entry.isDirectory() && !/^\.|\.d\.ts$/.test(entry.name))
      .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
      .sort()
  } catch (error) {
    throw unreadable(folder, error)
  }
  checkLimit(LIMITS.folderFiles, `With ${paths[LIMITS.folderFiles.max]}, the folder`, paths.length)

  // A file's cap is on its text, which UTF-16 or CRLF makes larger on disk.
  const files = []
  for (const path of paths)
    files.push({ path, content: await readText(join(folder, path), LIMITS.folderBytes) })
  checkCaps(files)
  return files
}
