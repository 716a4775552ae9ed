import * as z from 'zod'
import { defineCommand, field, fingerprint, type OutsideScope, step } from '../core/index.js'
import {
  WITH_SKILLS,
  describeSkillTool,
  nameSkills,
  discoverAll,
  expandSkill,
  requireSkill,
} from './catalog.js'
import { skillVersions } from './lifecycle.js'

const PAGE = 2000

/** The store's watch does not cover folders, so they are polled. */
const FOLDER_POLL_MS = 500

export const listSkills = defineCommand({
  name: 'skill_list',
  description:
    'List the skills that are served, with their warnings, and what was skipped and why.',
  reach: 'direct',
  grows: [WITH_SKILLS],
  input: () => ({ after: field.line(`Go on after this name; a list holds ${PAGE}`).optional() }),
  kind: 'outside',
  readOnly: true,
  async run({ after = '' }, outside) {
    const { skills, skipped } = await discoverAll(outside)
    const rest = skills.filter(({ name }) => name > after)
    return {
      skills: rest.slice(0, PAGE).map((skill) => ({
        name: skill.name,
        description: skill.description,
        path: skill.path,
        license: skill.license,
        compatibility: skill.compatibility,
        metadata: skill.metadata,
        allowed_tools: skill.allowedTools,
        ...(skill.disableModelInvocation && { disable_model_invocation: true }),
        assets: skill.assets,
        warnings: skill.warnings,
      })),
      skipped,
      tool_description: describeSkillTool(skills),
      short_tool_description: nameSkills(skills),
      ...(rest.length > PAGE && {
        next: [step('There are more', 'skill_list', { after: rest[PAGE - 1]?.name })],
      }),
    }
  },
})

export const skillPrompt = defineCommand({
  name: 'skill_prompt',
  description:
    'Get a skill as a prompt, with $ARGUMENTS filled in. An MCP client gets it as the prompt of that name.',
  reach: 'direct',
  grows: [WITH_SKILLS],
  input: () => ({
    name: field.line('The skill'),
    arguments: z.string().optional().describe('What the person typed after its name'),
  }),
  kind: 'outside',
  readOnly: true,
  async run({ name, arguments: args }, outside) {
    const skill = requireSkill((await discoverAll(outside)).skills, name)
    return { description: skill.description, text: expandSkill(skill, args) }
  },
  render: ({ text }) => text,
})

export const watchSkills = defineCommand({
  name: 'skill_watch',
  description: 'Wait until a skill has come or gone. The MCP server uses it to notify its client.',
  reach: 'direct',
  grows: [WITH_SKILLS],
  input: () => ({
    stamp: z.string().optional().describe('From the answer before'),
    wait: field.wait('Seconds to wait').optional(),
  }),
  kind: 'outside',
  readOnly: true,
  async run({ stamp, wait = 0 }, outside) {
    const changed = await outside.waitFor(
      { tables: [skillVersions.schema.name], seconds: wait, pollMs: FOLDER_POLL_MS },
      async () => {
        const now = await stampOf(outside)
        return now === stamp ? undefined : now
      },
    )
    return { stamp: changed ?? stamp ?? '' }
  },
})

async function stampOf(outside: OutsideScope): Promise<string> {
  const { above, below } = outside.services.skills
  // A count or a sum would miss one skill that goes while another comes.
  const active = await outside.read(({ tx }) =>
    skillVersions.find(tx, { index: 'state', equal: ['active'] }),
  )
  return fingerprint(
    `${await above?.stamp?.()} ${active.map(({ id }) => id).join()} ${await below?.stamp?.()}`,
  )
}
