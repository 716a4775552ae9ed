export type Value = string | number | boolean

/**
 * An item as separate facts, each of which is merged alone: `text`, `parent`, `done`, `priority`
 * and so on, and one for each tag and each blocker. A fact with its usual value is left out.
 */
export type Facts = Readonly<Record<string, Value>>
