export interface Calendar {
  /**
   * The first time after `after` that a cron expression names, on the clocks of an IANA time zone;
   * `undefined` if it names no more. It rejects with a `RangeError` for an expression or a zone that
   * it cannot read, whose message a caller may see.
   *
   * An expression has five fields, or six with seconds first. A time that the clocks skip comes
   * late by their jump. One that they repeat comes once, unless its hour field is `*`.
   */
  next(expression: string, timeZone: string, after: number): Promise<number | undefined>
}
