import type { Client } from './client.js'
import { jsonFile } from './json-file.js'
import { type Dialect, asSessionContext, groupedStartHook, serverEntry } from './settings.js'

const DIALECT: Dialect = { key: 'mcpServers', typed: false, urlKey: 'httpUrl', variablePrefix: '' }

export const gemini: Client = {
  title: 'Gemini CLI',
  // It cuts at 40,000 characters.
  maxChars: 36_000,
  skillsFolder: '.gemini/skills',
  lastStep: 'Start Gemini CLI in this project, and trust the folder if it asks.',
  edits: (server, hook) => [
    jsonFile('.gemini/settings.json', ...serverEntry(DIALECT, server), groupedStartHook(hook)),
  ],
  wrapBrief: asSessionContext,
}
