export { defineEvents, type EventsDefinition } from './host-events.js'
export { eventsModule } from './module.js'
export { requireTop, withinIds } from './page.js'
export { visibleEvents } from './visible.js'
