import * as z from 'zod'
import { type Candidate, PleachError, type SkillSummary } from '../../ports/index.js'
import { defineCommand, field } from '../core/index.js'
import { WITH_SKILLS, discoverAll, requireQuarantine } from './catalog.js'
import { requireCuratorOf, requireDraftReaderOf } from './curator.js'
import { revealInvisible } from './injection.js'
import { requireSkillName } from './names.js'
import { neighboursOf } from './novelty.js'
import { draftingAgentOf, reasonField, tellQuarantineDrafter } from './outcome.js'
import {
  missingCandidate,
  nameTaken,
  promoteCandidate,
  requireCandidate,
  textOf,
  vetCandidate,
} from './quarantine.js'

const draftName = () => field.line('The draft')

export const listDrafts = defineCommand({
  name: 'skill_drafts',
  description:
    'List the drafts that wait in quarantine, and why any of them could not be promoted.',
  reach: 'person',
  grows: [WITH_SKILLS],
  input: {},
  kind: 'outside',
  readOnly: true,
  async run(_, outside) {
    await requireDraftReaderOf(outside)
    const { quarantine } = outside.services.skills
    const yaml = await outside.services.yaml.reader()
    const drafts: { name: string; path?: string; description?: string; problem?: string }[] = []
    const names = (await quarantine?.list()) ?? []
    const served = names.length > 0 ? (await discoverAll(outside)).skills : []
    for (const draft of names) {
      let candidate: Candidate | undefined
      try {
        candidate = await quarantine?.read(draft)
        if (!candidate) continue
        drafts.push({
          name: draft,
          path: candidate.path,
          description: vetCandidate(draft, candidate, yaml).description,
          ...(served.some((skill) => skill.name === draft) && {
            problem: nameTaken(draft).message,
          }),
        })
      } catch (error) {
        if (!(error instanceof PleachError)) throw error
        drafts.push({ name: draft, path: candidate?.path, problem: error.message })
      }
    }
    return { drafts }
  },
  render: ({ drafts }) =>
    drafts
      .map((draft) => `${draft.name}: ${revealInvisible(draft.problem ?? draft.description ?? '')}`)
      .join('\n') || 'No draft is in quarantine.',
})

export const reviewDraft = defineCommand({
  name: 'skill_review',
  description:
    'Show a quarantined draft whole, with invisible characters made visible, and the digest that promotes it.',
  reach: 'person',
  grows: [WITH_SKILLS],
  input: () => ({ name: draftName() }),
  kind: 'outside',
  readOnly: true,
  async run(input, outside) {
    await requireDraftReaderOf(outside)
    const candidate = await requireCandidate(requireQuarantine(outside), input.name)
    const { description } = vetCandidate(
      input.name,
      candidate,
      await outside.services.yaml.reader(),
    )
    const { skills } = await discoverAll(outside)
    // Nobody should read and approve a draft that cannot be promoted.
    if (skills.some((skill) => skill.name === input.name)) throw nameTaken(input.name)

    const { path, digest } = candidate
    return {
      name: input.name,
      path,
      digest,
      text: revealInvisible(textOf(candidate).replaceAll('\r\n', '\n')),
      ...likenessOf(description, skills),
    }
  },
  render: ({ text }) => text,
})

export const promoteDraft = defineCommand({
  name: 'skill_promote',
  description: 'Make a quarantined draft a served skill, if it is still exactly what was reviewed.',
  reach: 'person',
  grows: [WITH_SKILLS],
  input: () => ({ name: draftName(), digest: z.string().describe('From skill_review') }),
  kind: 'outside',
  readOnly: false,
  async run(input, outside) {
    await requireCuratorOf(outside)
    const quarantine = requireQuarantine(outside)
    await requireCandidate(quarantine, input.name)
    if ((await discoverAll(outside)).skills.some((skill) => skill.name === input.name))
      throw nameTaken(input.name)

    const agentId = await draftingAgentOf(outside, input.name)
    const path = await promoteCandidate(quarantine, input.name, {
      digest: input.digest,
      yaml: await outside.services.yaml.reader(),
    })
    await tellQuarantineDrafter(
      outside,
      { name: input.name, agentId },
      'It is promoted, and agents are served it.',
    )
    return { success: true, name: input.name, path }
  },
  render: (answer) => `Promoted ${answer.name} to ${answer.path}`,
})

export const discardDraft = defineCommand({
  name: 'skill_discard',
  description: 'Throw a quarantined draft away.',
  reach: 'person',
  destructive: true,
  input: () => ({ name: draftName(), reason: reasonField() }),
  kind: 'outside',
  readOnly: false,
  async run(input, outside) {
    await requireCuratorOf(outside)
    const quarantine = requireQuarantine(outside)
    const agentId = await draftingAgentOf(outside, requireSkillName(input.name))
    if (!(await quarantine.discard(input.name))) throw missingCandidate(input.name)

    const outcome = `It is rejected. ${input.reason ?? ''}`
    await tellQuarantineDrafter(outside, { name: input.name, agentId }, outcome)
    return { success: true, name: input.name }
  },
  render: (answer) => `Discarded the draft ${answer.name}.`,
})

export function likenessOf(
  description: string,
  skills: readonly SkillSummary[],
): Record<'similar_skills' | 'likely_duplicates', string[]> {
  const { similar, likely } = neighboursOf(description, skills)
  return { similar_skills: similar.slice(0, 20), likely_duplicates: likely.slice(0, 20) }
}
