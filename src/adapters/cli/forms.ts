import { completionForm } from './completion.js'
import { doorForms } from './door-forms.js'
import { fileForms } from './file-forms.js'
import { scriptForms } from './script-forms.js'
import type { Form } from './session.js'
import { skillForms } from './skill-forms.js'
import { taskForms } from './task-forms.js'
import { storeForms } from './store-forms.js'
import { teamForms } from './team-forms.js'
import { toolForms } from './tool-forms.js'
import { topicForms } from './topic-forms.js'
import { treeForms } from './tree-forms.js'
import { workForms } from './work-forms.js'

export const GROUPS: Readonly<Record<string, readonly Form[]>> = {
  Plan: treeForms,
  Work: workForms,
  Talk: topicForms,
  Team: teamForms,
  Agents: toolForms,
  Turns: taskForms,
  Skills: skillForms,
  Scripts: scriptForms,
  Server: [...doorForms, ...fileForms],
  Store: storeForms,
  Shell: [completionForm],
}

export const SHORT_FORMS: readonly Form[] = Object.values(GROUPS).flat()
