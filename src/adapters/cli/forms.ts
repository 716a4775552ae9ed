import { completionForm } from './completion.js'
import type { Form } from './session.js'
import { teamForms } from './team-forms.js'
import { toolForms } from './tool-forms.js'
import { topicForms } from './topic-forms.js'
import { treeForms } from './tree-forms.js'
import { workForms } from './work-forms.js'

const TOOL_EXAMPLES: Readonly<Record<string, readonly string[]>> = {
  'tool list': ['tool list', 'tool list --full'],
  'tool search': ['tool search move topic'],
  'tool info': ['tool info topic_move'],
}

export const GROUPS: Readonly<Record<string, readonly Form[]>> = {
  Plan: treeForms,
  Work: workForms,
  Talk: topicForms,
  Team: teamForms,
  Agents: toolForms.map((form) => Object.assign(form, examplesFor(form))),
  Shell: [completionForm],
}

export const SHORT_FORMS: readonly Form[] = Object.values(GROUPS).flat()

function examplesFor({ words, examples = TOOL_EXAMPLES[words] }: Form): Pick<Form, 'examples'> {
  return { examples }
}
