import { addIndex, defineModule } from '../core/index.js'
import { skillAttention } from './attention.js'
import { compareDraft } from './compare-command.js'
import { draftTool } from './draft-tool.js'
import { versionEvents } from './events.js'
import { condemnSkillCopies, eraseFromSkills } from './erase-person.js'
import { skillVersions } from './lifecycle.js'
import { evaluateVersion, importDraft, transitions } from './lifecycle-commands.js'
import { listSkills, skillPrompt, watchSkills } from './list-commands.js'
import { discardDraft, listDrafts, promoteDraft, reviewDraft } from './review-commands.js'
import { showSkill, skillTool } from './skill-tool.js'
import { listVersions, showVersion } from './version-commands.js'

/** Agent Skills: finding them, drafting into a quarantine, and their versions. */
export const skillsModule = defineModule({
  name: 'skills',
  tables: [skillVersions],
  migrations: [{ format: 2, name: 'lists', changes: [addIndex(skillVersions, 'listed')] }],
  attention: skillAttention,
  events: [versionEvents],
  commands: [
    skillTool,
    draftTool,
    listSkills,
    showSkill,
    skillPrompt,
    watchSkills,
    listDrafts,
    reviewDraft,
    compareDraft,
    promoteDraft,
    discardDraft,
    listVersions,
    showVersion,
    importDraft,
    evaluateVersion,
    ...transitions,
  ],
  // `register` and `newDraftTool` make these over a host's own folders.
  replaceable: [skillTool, draftTool],
  condemn: condemnSkillCopies,
  purge: eraseFromSkills,
})
