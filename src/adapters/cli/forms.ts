import { completionForm } from './completion.js'
import { doorForms } from './forms/door-forms.js'
import { fileForms } from './forms/file-forms.js'
import { scriptForms } from './forms/script-forms.js'
import { skillForms } from './forms/skill-forms.js'
import { storeForms } from './forms/store-forms.js'
import { teamForms } from './forms/team-forms.js'
import { toolForms } from './forms/tool-forms.js'
import { topicForms } from './forms/topic-forms.js'
import { treeForms } from './forms/tree-forms.js'
import { turnForms } from './forms/turn-forms.js'
import { workForms } from './forms/work-forms.js'
import type { Form } from './session.js'

export const GROUPS: Readonly<Record<string, readonly Form[]>> = {
  Plan: treeForms,
  Work: workForms,
  Talk: topicForms,
  Team: teamForms,
  Agents: toolForms,
  Turns: turnForms,
  Skills: skillForms,
  Scripts: scriptForms,
  Server: [...doorForms, ...fileForms],
  Store: storeForms,
  Shell: [completionForm],
}

export const SHORT_FORMS: readonly Form[] = Object.values(GROUPS).flat()
