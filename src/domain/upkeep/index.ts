import { doctorCommand } from './doctor.js'
import { purgeCommand } from './purge.js'

export const upkeepCommands = [doctorCommand, purgeCommand] as const
