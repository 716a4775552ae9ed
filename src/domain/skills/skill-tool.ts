import * as z from 'zod'
import { type Discovery, PleachError, type Skill, type SkillSummary } from '../../ports/index.js'
import {
  budgetTooSmall,
  clipPoint,
  codePointStart,
  decodeText,
  defineCommand,
  field,
  foldText,
  formatNumber,
  type InputOf,
  moreLine,
  type OutsideScope,
  quoted,
  splitWords,
} from '../core/index.js'
import { WITH_SKILLS, discoverAll, requireSkill, SKILL_TOOL_INTRO } from './catalog.js'
import { TOOL_NAME } from './constants.js'
import { forModels } from './for-models.js'

const USEFUL_ROOM = 200

const input = () => ({
  name: field.line('The skill to load').optional(),
  asset: z.string().optional().describe('One of its files, as the skill lists it'),
  query: field.query('Words to find in the names and descriptions').optional(),
  content_offset: z.int().min(0).default(0).describe('Where to go on in a long text'),
  max_chars: field.maxChars(),
})

type Input = InputOf<ReturnType<typeof input>>

/** The `Skill` tool over any set of skills. It shows only what a model may see, whoever calls it. */
export function skillToolOver(
  discoveryOf: (outside: OutsideScope) => Promise<Discovery>,
  description = SKILL_TOOL_INTRO,
) {
  return defineCommand({
    name: TOOL_NAME,
    description,
    group: 'skills',
    grows: [WITH_SKILLS],
    input,
    kind: 'outside',
    readOnly: true,
    run: async (args, outside) => readSkill(forModels(await discoveryOf(outside)), args, TOOL_NAME),
  })
}

export const skillTool = Object.assign(skillToolOver(discoverAll), { describedBy: 'skill_list' })

export const showSkill = defineCommand({
  name: 'skill_show',
  description:
    'Read a skill as the Skill tool gives it. A person also gets those that models may not load.',
  reach: 'direct',
  grows: [WITH_SKILLS],
  input,
  kind: 'outside',
  readOnly: true,
  async run(args, outside): Promise<string> {
    const isPerson = await outside.read(async ({ actor }) => actor.kind === 'person')
    const found = await discoverAll(outside)
    return readSkill(isPerson ? found : forModels(found), args, 'skill_show')
  },
})

type Reader = typeof TOOL_NAME | 'skill_show'

/** `command` is the one that reads on in a long text. */
async function readSkill(
  { skills, skipped }: Discovery,
  args: Input,
  command: Reader,
): Promise<string> {
  const { name, asset, query } = args
  if (name === undefined ? asset !== undefined : query !== undefined) {
    throw new PleachError('invalid', 'Give name, with or without asset; or else query.')
  }
  if (name === undefined) return page(listing(skills, query), args, command)

  const skill = requireSkill(skills, name, skipped)
  const text = asset === undefined ? instructions(skill) : await assetText(skill, asset)
  return page(text, args, command)
}

function listing(skills: readonly SkillSummary[], query = ''): string {
  const words = splitWords(foldText(query))
  const scored = skills.map(({ name, description }) => {
    const line = `- ${name}: ${description}`
    const folded = foldText(line)
    return { line, held: words.filter((word) => folded.includes(word)).length }
  })
  // A model's query is a guess at the wording, so the skills that hold the most of it will do.
  const most = scored.reduce((best, { held }) => Math.max(best, held), Math.min(1, words.length))
  const lines = scored.filter(({ held }) => held === most).map(({ line }) => line)
  if (lines.length > 0) return lines.join('\n')
  return skills.length === 0
    ? 'There are no skills yet.'
    : 'No skill matches. Leave query out to see them all.'
}

function instructions({ body, assets, allowedTools }: Skill): string {
  const notes = [
    allowedTools.length > 0 && `Tools that it expects to use: ${allowedTools.join(', ')}`,
    assets.length > 0 &&
      `Its files, each loaded with asset:\n${assets.map((name) => `- ${name}`).join('\n')}`,
  ].filter(Boolean)
  return notes.length > 0 ? [body.trimEnd(), '---', ...notes].join('\n\n') : body
}

async function assetText(skill: Skill, asset: string): Promise<string> {
  const bytes = skill.assets.includes(asset) ? await skill.readAsset(asset) : undefined
  if (!bytes)
    throw new PleachError(
      'not_found',
      `The skill ${skill.name} has no file ${quoted(asset)}. Load the skill to see its files.`,
    )

  try {
    return decodeText(bytes, asset)
  } catch (cause) {
    throw new PleachError(
      'invalid',
      `${quoted(asset)} is not UTF-8 or UTF-16 text, so it cannot be loaded. It lies beside ${skill.path}.`,
      { cause },
    )
  }
}

function page(text: string, { content_offset, ...args }: Input, command: Reader): string {
  if (content_offset > 0 && content_offset >= text.length) {
    throw new PleachError(
      'invalid',
      `content_offset is past the end of the text, which has ${formatNumber(text.length)} characters.`,
    )
  }
  const start = codePointStart(text, content_offset)
  if (text.length - start < args.max_chars) return text.slice(start)

  const more = (offset: number) => `\n\n${moreLine(command, { ...args, content_offset: offset })}`
  const room = args.max_chars - 1 - more(text.length).length
  const end = start + clipPoint(text.slice(start, start + args.max_chars + 2), room)
  if (end === start) throw budgetTooSmall(more(text.length).length + USEFUL_ROOM)
  return text.slice(start, end) + more(end)
}
