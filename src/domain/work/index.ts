import { briefCommand } from './brief.js'
import { readyCommand } from './ready.js'

export const workCommands = [briefCommand, readyCommand] as const
