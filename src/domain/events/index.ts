export { defineEvents, type EventsDefinition } from './host-events.js'
export { eventsModule } from './module.js'
