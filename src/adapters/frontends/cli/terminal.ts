import { inspect } from 'node:util'
import { isRecord, parametersOf, requireCommand, toJson } from '../../../domain/core/index.js'
import type { NextStep, PleachError } from '../../../ports/index.js'
import { withoutPassword, withoutPasswords } from '../kit/passwords.js'
import type { Host, Opened, Target } from './host.js'
import { commandLine } from './next-steps.js'
import { Output } from './output.js'
import { withShellBudget } from './shell-budget.js'
import type { Args, Spelling } from './subcommand.js'

export interface Subcommand extends Spelling {
  /** In place of the plain call of its command. */
  run?(args: Args, terminal: Terminal): Promise<void>
}

/** One run of the terminal command: its settings, its workspace and how it answers. */
export class Terminal {
  readonly out = new Output(process.stdout)
  readonly err = new Output(process.stderr)
  isJson = false
  /** Of a run that is not refused. */
  exitCode = 0
  /** What was given as flags, which a command to paste has to repeat. */
  given: Pick<Target, 'store' | 'as' | 'project'> & { readonly profile?: string } = {}
  skills: Pick<Target, 'skillsDirs' | 'drafts'> = {}
  private opened: Opened | undefined

  constructor(
    readonly host: Host,
    readonly subcommands: readonly Subcommand[],
  ) {}

  get target(): Target {
    const { PLEACH_STORE, PLEACH_AS } = process.env
    return {
      server: this.server,
      ...this.skills,
      project: this.given.project,
      store: this.given.store ?? (PLEACH_STORE || undefined),
      as: this.given.as ?? (PLEACH_AS || undefined),
    }
  }

  /** A flag wins over any variable. */
  private get server(): Target['server'] {
    const { PLEACH_PROFILE, PLEACH_URL, PLEACH_TOKEN = '' } = process.env
    const { store, profile } = this.given
    if (store !== undefined) return undefined
    if (profile !== undefined) return { profile }
    if (PLEACH_URL) return { url: PLEACH_URL, token: PLEACH_TOKEN }
    return PLEACH_PROFILE ? { profile: PLEACH_PROFILE } : undefined
  }

  get workspace(): Opened {
    return (this.opened ??= this.open())
  }

  /** JSON is for a program, which no client cuts short. */
  private open(): Opened {
    const workspace = this.host.open(this.target)
    return !this.isJson && this.host.isAgentShell() ? withShellBudget(workspace) : workspace
  }

  /** Makes a call and prints its answer. */
  async answer(name: string, args: Args): Promise<void> {
    const command = requireCommand(this.host.commands, name)
    this.print(
      await this.workspace.call(name, this.withFormat(name, args)),
      command.render?.bind(command),
    )
  }

  /** `--json` also asks for JSON from a command that would answer in Markdown. */
  withFormat(name: string, args: Args): Args {
    const command = this.isJson && this.host.commands.find((candidate) => candidate.name === name)
    return command && 'format' in parametersOf(command).properties
      ? { format: 'json', ...args }
      : args
  }

  print<Answer>(answer: Answer, render?: (answer: Answer) => string): void {
    if (typeof answer === 'string') return this.out.text(answer)
    if (this.isJson || !render) return this.out.raw(toJson(answer ?? null))

    this.out.text(render(answer))
    this.printAdvice(answer)
  }

  /** The warnings and next steps that an answer carries, or each of its results. */
  printAdvice(answer: unknown): void {
    if (!isRecord(answer)) return
    for (const result of Array.isArray(answer.results) ? answer.results : [])
      this.printAdvice(result)
    for (const warning of Array.isArray(answer.warnings) ? answer.warnings : []) {
      this.err.raw(this.err.paint.yellow(`Warning: ${String(warning)}`))
    }
    this.printSteps(this.out, Array.isArray(answer.next) ? answer.next.filter(isStep) : [])
  }

  /** `asOwner` is for steps that the one who acts now could not take. */
  printSteps(output: Output, steps: readonly NextStep[], asOwner = false): void {
    for (const step of steps) output.raw(this.stepLine(output, step, asOwner))
  }

  stepLine({ paint }: Output, step: NextStep, asOwner = false): string {
    const given = asOwner ? { ...this.given, as: undefined } : this.given
    const flags = Object.entries(given).flatMap(([key, value]) =>
      typeof value === 'string' ? [`--${key}`, withoutPassword(value)] : [],
    )
    const prefix = asOwner && process.env.PLEACH_AS ? 'PLEACH_AS= ' : ''
    const line = commandLine(step, this.subcommands, [...flags, ...this.skillFlags(step)])
    return line ? `${paint.dim(`${step.why}:`)} ${paint.cyan(prefix + line)}` : paint.dim(step.why)
  }

  /** Only a step about skills has to find the same ones. */
  private skillFlags({ tool = '' }: NextStep): string[] {
    if (!/^skill/i.test(tool)) return []
    return (this.skills.skillsDirs ?? []).flatMap((dir) => ['--skills-dir', dir])
  }

  refuse(refusal: PleachError): void {
    if (process.env.PLEACH_DEBUG && refusal.cause)
      this.err.text(withoutPasswords(inspect(refusal.cause)))
    if (this.isJson) return this.out.raw(withoutPasswords(toJson(refusal)))

    const { paint } = this.err
    this.err.raw(
      refusal.code === 'approval_required'
        ? paint.yellow(refusal.error)
        : paint.red(`pleach: ${withoutPasswords(refusal.error)}`),
    )
    if (refusal.code === 'internal' && refusal.cause && !process.env.PLEACH_DEBUG)
      this.err.text('Run it again with PLEACH_DEBUG=1 to see the cause.')
    if (refusal.min_chars) this.err.text(`min_chars: ${refusal.min_chars}`)
    this.printSteps(this.err, refusal.next ?? [], refusal.code === 'unauthenticated')
  }

  async close(): Promise<void> {
    await this.opened?.close()
  }
}

function isStep(value: unknown): value is NextStep {
  return isRecord(value) && typeof value.why === 'string'
}
