export interface Random {
  /** At least 128 bits that nobody can guess, as letters, digits, `-` and `_`. */
  token(): string
}
