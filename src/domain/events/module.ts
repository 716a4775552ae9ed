import { defineModule, type Module } from '../core/index.js'
import { listEvents } from './list.js'

/** Reading the log that core keeps. `modules` gives all modules, for their kinds of event. */
export const eventsModule = (modules: () => readonly Module[]) =>
  defineModule({
    name: 'events',
    tables: [],
    commands: [listEvents(() => modules().flatMap(({ events = [] }) => events))],
  })
