import { defineCommand, type WriteScope } from '../core/index.js'
import { discoverAll, requireQuarantine } from './catalog.js'
import { requireCurator, requireCuratorOf } from './curator.js'
import {
  activate,
  advance,
  builtInEvaluator,
  PENDING_STATES,
  requireVersion,
  rollBack,
  type SkillState,
  type SkillVersion,
  STORE_PATH,
} from './lifecycle.js'
import { importLegacyDraft } from './lifecycle-drafter.js'
import { whichVersion } from './version-commands.js'
import { payloadOf, versionText } from './version-payload.js'

export const importDraft = defineCommand({
  name: 'skill_import',
  description: 'Copy a quarantined draft into the store, as a version that is yet to be evaluated.',
  reach: 'person',
  input: () => ({ name: whichVersion.name }),
  kind: 'outside',
  readOnly: false,
  async run({ name }, outside) {
    await requireCuratorOf(outside)
    // A skill in the store is no collision: the import is its next version.
    const inventory = (await discoverAll(outside)).skills.filter(
      ({ path }) => !path.startsWith(STORE_PATH),
    )
    const row = await importLegacyDraft(outside, {
      quarantine: requireQuarantine(outside),
      name,
      inventory,
      yaml: await outside.services.yaml.reader(),
    })
    return outside.read((scope) => payloadOf(scope, row))
  },
  render: versionText,
})

export const evaluateVersion = defineCommand({
  name: 'skill_evaluate',
  description: 'Have a draft version judged, and record the verdict. One that fails is rejected.',
  reach: 'person',
  input: whichVersion,
  kind: 'outside',
  readOnly: false,
  async run(input, outside) {
    await requireCuratorOf(outside)
    const { name, version, description, body } = await outside.read(({ tx }) =>
      requireVersion(tx, input, ['draft']),
    )
    const evaluator = outside.services.skills.evaluator ?? builtInEvaluator
    const { passed, findings } = await evaluator.evaluate(
      { name, description, body },
      (await discoverAll(outside)).skills,
    )

    return outside.write(async (scope) => {
      const row = await requireVersion(scope.tx, { name, version }, ['draft'])
      return payloadOf(
        scope,
        await advance(scope, row, passed ? 'evaluated' : 'rejected', {
          verdict: { passed, findings },
        }),
      )
    })
  },
  render: versionText,
})

function transition<const Name extends string>(
  name: Name,
  description: string,
  from: readonly SkillState[],
  take: (scope: WriteScope, row: SkillVersion) => Promise<SkillVersion>,
) {
  return defineCommand({
    name,
    description,
    reach: 'person',
    destructive: name !== 'skill_stage',
    input: whichVersion,
    kind: 'write',
    async run(input, scope) {
      requireCurator(scope.actor)
      return payloadOf(scope, await take(scope, await requireVersion(scope.tx, input, from)))
    },
    render: versionText,
  })
}

export const transitions = [
  transition(
    'skill_stage',
    'Mark an evaluated version as the one to go live.',
    ['evaluated'],
    (scope, row) => advance(scope, row, 'staged'),
  ),
  transition(
    'skill_activate',
    'Serve a staged version, in place of the active one.',
    ['staged'],
    activate,
  ),
  transition(
    'skill_rollback',
    'Serve again the version that was active before this one.',
    ['active'],
    (scope, row) => rollBack(scope, row.name),
  ),
  transition('skill_archive', 'Stop serving the active version.', ['active'], (scope, row) =>
    advance(scope, row, 'archived'),
  ),
  transition(
    'skill_reject',
    'Turn down a version that is not live yet.',
    PENDING_STATES,
    (scope, row) => advance(scope, row, 'rejected'),
  ),
] as const
