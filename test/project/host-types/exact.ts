type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false

/** `typeOf(value).is<T>(true)` compiles only if the type is exactly `T`, so never for `any`. */
export declare function typeOf<Actual>(value: Actual): {
  is<Expected>(same: Same<Actual, Expected>): void
}
