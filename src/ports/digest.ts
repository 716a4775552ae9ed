export interface Digest {
  /** A cryptographic hash. Stored tokens depend on it, so it must never change for a store. */
  of(text: string): string
}
