import { addTable, defineModule, type Module } from '../core/index.js'
import { listCommand } from './list.js'
import { marks, seenCommand } from './marks.js'
import { recogniseDeeds } from './purge.js'

/** The events in words. `modules` gives all modules, for their kinds of event. */
export const activityModule = (modules: () => readonly Module[]) =>
  defineModule({
    name: 'activity',
    tables: [marks],
    migrations: [{ format: 2, name: 'marks', changes: [addTable(marks)] }],
    commands: [listCommand(() => modules().flatMap(({ events = [] }) => events)), seenCommand],
    condemn: recogniseDeeds,
  })
