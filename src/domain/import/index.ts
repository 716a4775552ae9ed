import { exportCommand } from './export-markdown.js'
import { importCommand } from './import-markdown.js'

export const importCommands = [importCommand, exportCommand] as const
