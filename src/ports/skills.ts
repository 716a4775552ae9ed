/** What a `SKILL.md` says. */
export interface SkillDocument {
  readonly name: string
  readonly description: string
  readonly body: string
  readonly license?: string
  readonly compatibility?: string
  readonly metadata: Readonly<Record<string, string>>
  /** Advisory: pleach enforces none of them. */
  readonly allowedTools: readonly string[]
  /** Only a person may use it, as a prompt. No model is told of it. */
  readonly disableModelInvocation?: boolean
  /** What was repaired or cut in reading it. */
  readonly warnings: readonly string[]
}

export interface Skill extends SkillDocument {
  /** Where it came from, for people to read. */
  readonly path: string
  /** With links followed, so that one skill that is reached by two paths is not taken for two. */
  readonly realPath?: string
  /** Its other files, by their names within the skill, with `/` between folders. */
  readonly assets: readonly string[]
  /** The bytes of one of `assets`; `undefined` for any other text, which is never used as a path. */
  readAsset(name: string): Promise<Uint8Array | undefined>
}

/** Something that looked like a skill and is not served. */
export interface SkipError {
  readonly path: string
  readonly reason: string
  /** Nothing is wrong with it, but another of its name comes first. */
  readonly shadowed?: true
}

export interface Discovery {
  /** With distinct names, in the order of those. */
  readonly skills: readonly Skill[]
  readonly skipped: readonly SkipError[]
}

/** Where skills come from. One that is missing has none, and one broken skill never stops the rest. */
export interface SkillSource {
  /** What is there now. */
  discover(): Promise<Discovery>
  /** Cheap enough to ask twice a second, and different once a skill has come, changed or gone. */
  stamp?(): Promise<string>
}

/** A draft that waits in quarantine. */
export interface Candidate {
  readonly path: string
  readonly bytes: Uint8Array
  /** A cryptographic hash of the bytes. */
  readonly digest: string
  /** Whatever lies beside its `SKILL.md`, and any link in its place. */
  readonly strays: readonly string[]
}

/** Holds drafts apart from every served skill. Its callers pass only valid skill names. */
export interface Quarantine {
  list(): Promise<string[]>
  read(name: string): Promise<Candidate | undefined>
  /** Replaces an earlier draft of the name, all at once. Resolves to the path of the file. */
  write(name: string, text: string): Promise<string>
  /**
   * Makes exactly the bytes with this digest a served skill, and takes the draft away. Of two calls
   * at once, one wins. With any outcome but a path, no file has changed.
   */
  promote(name: string, digest: string): Promise<{ path: string } | 'missing' | 'changed' | 'taken'>
  /** Resolves to whether there was such a draft. */
  discard(name: string): Promise<boolean>
}

export interface SkillSummary {
  readonly name: string
  readonly description: string
  readonly disableModelInvocation?: boolean
}

export interface Verdict {
  readonly passed: boolean
  /** Why it failed, or what a person should know although it passed. */
  readonly findings: readonly string[]
}

/** Judges a version before it may be staged. It runs outside any transaction. */
export interface SkillEvaluator {
  evaluate(
    candidate: SkillSummary & { readonly body: string },
    inventory: readonly SkillSummary[],
  ): Promise<Verdict>
}

export interface SkillServices {
  /** Skills that take precedence over the active versions in the store. */
  readonly above?: SkillSource
  /** Skills that those versions shadow. */
  readonly below?: SkillSource
  readonly quarantine?: Quarantine
  /** Where `SkillDraft` writes. With no quarantine, it is the store. */
  readonly drafts?: 'folder' | 'store'
  readonly evaluator?: SkillEvaluator
}
