import { importCommand } from './import-markdown.js'

export const importCommands = [importCommand] as const
