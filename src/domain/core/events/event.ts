/** Something that changed. It holds no text of any user: read what it names. */
export interface WorkspaceEvent {
  /** Its place in the log. It rises, and is the `after` from which a reader goes on. */
  readonly seq: number
  /** An ISO 8601 time. */
  readonly at: string
  /** The name of who did it. Null for what time brought about, and for pleach's own notices. */
  readonly actor: string | null
  readonly actor_id: number | null
  /** What it is about and what became of that, such as `creative.created` or `message.posted`. */
  readonly type: string
  /** Up to 1,000 things to which the same happened. */
  readonly ids: readonly number[]
  /** The names of the fields that changed. Empty for what is new or gone. */
  readonly fields: readonly string[]
}
