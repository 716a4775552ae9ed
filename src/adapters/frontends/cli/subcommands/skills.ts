import { counted, shorten } from '../../../../domain/core/index.js'
import { draftTool } from '../../../../domain/skills/index.js'
import { PleachError } from '../../../../ports/index.js'
import { type Args, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { columns } from '../views/layout.js'
import { compare, isQuarantined, promote } from './skill-review.js'

const NAME = { name: 'NAME' }
const VERSION = { name: 'NAME', version: '[VERSION]' }

function lifecycleSubcommand(word: string, summary: string): Subcommand {
  return {
    words: `skills ${word}`,
    positionals: VERSION,
    summary,
    examples: [`skills ${word} release-notes`],
    command: `skill_${word}`,
  }
}

export const skillSubcommands: readonly Subcommand[] = [
  {
    words: 'skills list',
    summary: 'List the skills that are served',
    examples: ['skills list --skills-dir team-skills'],
    command: 'skill_list',
    standsFor: 'Skill',
    only: ['after'],
    run: list,
  },
  {
    words: 'skills show',
    positionals: { name: 'NAME', asset: '[FILE]' },
    summary: 'Show a skill, or one of its files',
    examples: ['skills show release-notes'],
    command: 'skill_show',
    standsFor: 'Skill',
    omit: ['query'],
  },
  {
    words: 'skills check',
    summary: 'Report faults; fails if a skill is broken',
    examples: ['skills check'],
    run: check,
  },
  {
    words: 'skills draft',
    positionals: { name: 'NAME', description: 'DESCRIPTION', body: 'BODY' },
    summary: 'Draft a skill, as an agent would',
    examples: ['skills draft release-notes "Write the notes of a release" - < notes.md'],
    command: 'SkillDraft',
    run: writeDraft,
  },
  {
    words: 'skills drafts',
    summary: 'List the drafts in quarantine',
    examples: ['skills drafts'],
    command: 'skill_drafts',
  },
  {
    words: 'skills promote',
    positionals: VERSION,
    summary: 'Read a draft, and make it a live skill',
    examples: ['skills promote release-notes'],
    flags: {
      yes: { type: 'boolean', description: 'Do not ask' },
      force: {
        type: 'boolean',
        description: 'Even over a newer version, or under the name of a skill in a folder',
      },
    },
    standsFor: 'skill_promote',
    run: promote,
  },
  { ...lifecycleSubcommand('compare', 'See what promoting a draft would change'), run: compare },
  { ...lifecycleSubcommand('reject', 'Throw a draft away, or turn a version down'), run: reject },
  {
    words: 'skills import',
    positionals: NAME,
    summary: 'Copy a draft into the store, as a version',
    examples: ['skills import release-notes'],
    command: 'skill_import',
  },
  lifecycleSubcommand('evaluate', 'Have a draft version judged'),
  lifecycleSubcommand('stage', 'Mark an evaluated version as the next'),
  lifecycleSubcommand('activate', 'Serve a staged version'),
  lifecycleSubcommand('rollback', 'Withdraw the active version, and serve the one before it again'),
  lifecycleSubcommand('archive', 'Stop serving the active version'),
  {
    words: 'skills versions',
    positionals: { name: '[NAME]' },
    summary: 'List the versions in the store',
    examples: ['skills versions release-notes'],
    command: 'skill_versions',
  },
  lifecycleSubcommand('version', 'Read one version whole'),
]

async function list(args: Args, terminal: Terminal): Promise<void> {
  const { out, err } = terminal
  const listed = await terminal.workspace.call('skill_list', args)
  const { tool_description: _, short_tool_description: _short, ...answer } = listed
  if (terminal.isJson) return terminal.print(answer)

  const width = out.isTerminal
    ? Math.max(40, out.width - 4 - Math.max(0, ...answer.skills.map(({ name }) => name.length)))
    : Infinity
  const lines = columns(
    answer.skills.map(({ name, description, disable_model_invocation }) => [
      name,
      shorten(disable_model_invocation ? `(people only) ${description}` : description, width),
    ]),
  )
  out.text(lines.join('\n') || 'No skills. Put one in .pleach/skills/NAME/SKILL.md.')
  for (const { path, reason } of answer.skipped)
    err.raw(err.paint.yellow(`Skipped ${path}: ${reason}`))
  terminal.printAdvice(answer)
}

async function check(_: Args, terminal: Terminal): Promise<void> {
  const first = await terminal.workspace.call('skill_list')
  const skills = [...first.skills]
  let page = first
  while (page.next) {
    page = await terminal.workspace.call('skill_list', { after: skills.at(-1)?.name })
    skills.push(...page.skills)
  }

  const warnings = skills.flatMap(({ path, warnings: own }) =>
    own.map((reason) => ({ path, reason })),
  )
  const broken = first.skipped.filter(({ shadowed }) => !shadowed)
  const lines = [
    ...first.skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
    ...warnings.map(({ path, reason }) => `${path}: ${reason}`),
  ]
  const report = { skill_count: skills.length, skipped: first.skipped, mended: warnings }
  if (broken.length === 0)
    return terminal.print(report, () =>
      [...lines, `${counted(skills.length, 'skill')} can be loaded.`].join('\n'),
    )

  if (!terminal.isJson) terminal.out.text(lines.join('\n'))
  throw new PleachError(
    'invalid',
    `${counted(broken.length, 'skill')} cannot be loaded. Repair or remove what is named.`,
    { details: report },
  )
}

/** The tool's own next step is a sentence, which would lack the flags of this run. */
async function writeDraft(args: Args, terminal: Terminal): Promise<void> {
  if (terminal.isJson) return terminal.answer('SkillDraft', args)

  const [name = '', description = '', body = ''] = [args.name, args.description, args.body].map(
    textOf,
  )
  const answer = await terminal.workspace.call('SkillDraft', { name, description, body })
  terminal.print({ ...answer, next: [] }, () => draftTool.render?.(answer) ?? '')
  const tool = 'path' in answer ? 'skill_promote' : 'skill_evaluate'
  terminal.printSteps(
    terminal.out,
    [{ why: 'A person reviews it', tool, arguments: { name } }],
    true,
  )
}

async function reject(args: Args, terminal: Terminal): Promise<void> {
  return terminal.answer(
    (await isQuarantined(args, terminal)) ? 'skill_discard' : 'skill_reject',
    args,
  )
}
