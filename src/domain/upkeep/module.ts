import { defineModule, type Module } from '../core/index.js'
import { doctorCommand } from './doctor.js'
import { purgeCommand } from './purge.js'
import { tickCommand } from './tick.js'

/** The commands in which each of the other modules does its share. */
export function upkeepModule(others: readonly Module[]) {
  return defineModule({
    name: 'upkeep',
    tables: [],
    commands: [tickCommand, doctorCommand(others), purgeCommand(others)],
  })
}
