import { lines } from '../agents/lines.js'
import { runProcess } from '../process.js'
import { withoutSecrets } from '../secrets.js'

const LONGEST_LINE = 100_000
const KEPT_OUTPUT = 8000

export interface ShellRun {
  /** The user's own `--setup` or `--check`. No text of a task may get into it. */
  readonly line: string
  readonly cwd: string
  readonly env: Readonly<Record<string, string>>
  readonly timeoutMs: number
  readonly signal: AbortSignal
  readonly onLog: (text: string) => void
}

export interface ShellResult {
  readonly passed: boolean
  /** The end of what it printed, without secrets, and then how it failed. */
  readonly output: string
}

export async function runShell(run: ShellRun): Promise<ShellResult> {
  const env = { ...process.env, ...run.env }
  let output = ''
  let isCut = false
  const keep = (line: string): void => {
    const text = withoutSecrets(line, env)
    run.onLog(text)
    output += `${text}\n`
    isCut ||= output.length > KEPT_OUTPUT
    output = output.slice(-KEPT_OUTPUT)
  }

  const [printed, errors] = [lines(LONGEST_LINE, keep), lines(LONGEST_LINE, keep)]
  const { fault } = await runProcess({
    ...run,
    command: shellCommand(run.line),
    onOutput: printed.write,
    onErrors: errors.write,
  })
  printed.end()
  errors.end()

  const start = isCut ? '[The start is cut.]\n' : ''
  const end = fault === undefined ? '' : `The command ${fault}.`
  return { passed: fault === undefined, output: `${start}${output}${end}`.trim().toWellFormed() }
}

/** On Windows, cross-spawn would quote the line for cmd a second time, so Node starts the shell. */
function shellCommand(line: string): string[] {
  if (process.platform !== 'win32') return ['/bin/sh', '-c', line]
  const script = `process.exit(require('child_process').spawnSync(process.argv[1], { shell: true, stdio: 'inherit' }).status ?? 1)`
  return [process.execPath, '-e', script, '--', line]
}
