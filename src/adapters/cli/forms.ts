import { type Command, summaryOf } from '../../domain/commands/command.js'
import { textOf } from './form.js'
import type { Form } from './session.js'
import { teamForms } from './team-forms.js'
import { argumentsFromJson, toolForms } from './tool-forms.js'
import { topicForms } from './topic-forms.js'
import { treeForms } from './tree-forms.js'

export const GROUPS: Readonly<Record<string, readonly Form[]>> = {
  Plan: treeForms,
  Talk: topicForms,
  Team: teamForms,
  Agents: toolForms,
}

export const SHORT_FORMS: readonly Form[] = Object.values(GROUPS).flat()

/** A command under its own name. It also takes JSON, so that a `More:` line can be pasted. */
export function ownForm(command: Command): Form {
  return {
    words: command.name,
    positionals: { 'JSON arguments': '[JSON]' },
    summary: summaryOf(command),
    command: command.name,
    run: ({ 'JSON arguments': json, ...flags }, session) =>
      session.answer(command.name, { ...argumentsFromJson(textOf(json)), ...flags }),
  }
}
