/** Encrypts credentials with a key that is not in the store. Without one it gives `undefined`. */
export interface Vault {
  /** The sealed text opens only for the same `context`. Any other gives `undefined`. */
  seal(secret: string, context: string): Promise<string | undefined>
  open(sealed: string, context: string): Promise<string | undefined>
}
