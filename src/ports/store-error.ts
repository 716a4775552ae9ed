/**
 * - `duplicate`: a write clashed with an id or a unique index.
 * - `unavailable`: the store cannot be reached or written just now.
 * - `foreign`: what is there is not a pleach store.
 * - `newer`: a later release wrote it.
 */
export type StoreErrorKind = 'duplicate' | 'unavailable' | 'foreign' | 'newer'

/** The one error of the store port. Callers see its message, so it holds no SQL and no secret. */
export class StoreError extends Error {
  override readonly name = 'StoreError'

  constructor(
    readonly kind: StoreErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}
