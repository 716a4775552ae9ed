import * as z from 'zod'
import { type Actor, defineCommand, firstFew, type OutsideScope } from '../core/index.js'
import { discoverAll, WITH_SKILLS } from './catalog.js'
import { DRAFT_TOOL_NAME } from './constants.js'
import { isDraftReader } from './curator.js'
import type { Drafter, DraftRequest, DraftResult } from './draft.js'
import { isForModels } from './for-models.js'
import { LifecycleDrafter } from './lifecycle-drafter.js'
import { NAME_RULE, validSkillName } from './names.js'
import { draftLabel, draftsLike } from './other-drafts.js'
import { draftingAgentOf, tellReplaced } from './outcome.js'
import { namesakesOf } from './outlook.js'
import { QuarantineDrafter } from './quarantine.js'

const RIVALS_NAMED = 5

type Submit = (request: DraftRequest, outside: OutsideScope) => Promise<DraftResult>

/** The `SkillDraft` tool over any way to keep a draft. It reads nothing of the scope itself. */
export function draftToolOver(submit: Submit) {
  return defineCommand({
    name: DRAFT_TOOL_NAME,
    description:
      'Propose a new skill, from a way of working that proved itself. The draft waits for a person to ' +
      'review it, and nobody can load it until then. The answer names skills that are similar.',
    group: 'skills',
    // It replaces a quarantined draft of the same name.
    destructive: true,
    grows: [WITH_SKILLS],
    input: () => ({
      name: z.string().describe(NAME_RULE),
      description: z.string().describe('One line that says when to use it'),
      body: z.string().describe('The instructions, in Markdown'),
    }),
    kind: 'outside',
    readOnly: false,
    async run(request, outside) {
      const { path, version, similarSkills, likelyDuplicates, warnings } = await submit(
        request,
        outside,
      )
      const command = `pleach skills ${path === undefined ? 'evaluate' : 'promote'} ${request.name}`
      return {
        success: true,
        name: request.name,
        ...(path === undefined ? { version } : { path }),
        similar_skills: similarSkills,
        likely_duplicates: likelyDuplicates,
        warnings,
        next: [
          { why: `Your inbox gets the outcome. A person reviews it, starting with: ${command}` },
        ],
      }
    },
    render: (answer) =>
      `Drafted ${answer.name}: ${'path' in answer ? answer.path : `version ${answer.version}`}`,
  })
}

export const draftTool = draftToolOver(async (request, outside) => {
  const actor = await outside.read(async (scope) => scope.actor)
  const drafter = await drafterOf(outside, actor)
  const earlierAgentId =
    drafter instanceof QuarantineDrafter && validSkillName(request.name)
      ? await draftingAgentOf(outside, request.name)
      : undefined
  const result = await drafter.draft(request)

  const replaced = await tellReplaced(outside, request.name, earlierAgentId)
  const rivals = await rivalWarnings(outside, actor, { ...request, version: result.version })
  return { ...result, warnings: [...result.warnings, ...replaced, ...rivals] }
})

async function drafterOf(outside: OutsideScope, actor: Actor): Promise<Drafter> {
  const { clock, skills } = outside.services
  const existing = (await discoverAll(outside)).skills
  const agent = actor.kind === 'agent' ? actor.name : undefined
  return skills.quarantine && skills.drafts !== 'store' && !outside.options.remote
    ? new QuarantineDrafter(skills.quarantine, existing, { now: () => clock.now() }, agent)
    : new LifecycleDrafter(outside, existing)
}

/** What stands between a draft and being served. */
async function rivalWarnings(
  outside: OutsideScope,
  actor: Actor,
  draft: DraftRequest & { version?: number },
): Promise<string[]> {
  const isStored = draft.version !== undefined
  const isShadowed =
    isStored && (await namesakesOf(outside.services, draft.name)).above !== undefined
  const alike = isDraftReader(actor) ? await draftsLike(outside, draft) : []
  const rivals = alike.filter(isForModels).map(draftLabel)
  return [
    isShadowed &&
      'A skill in a folder has this name and comes first, so this draft would not be served. Use another name.',
    rivals.length > 0 && `Drafts like it are waiting already: ${firstFew(rivals, RIVALS_NAMED)}.`,
  ].filter((warning) => warning !== false)
}
