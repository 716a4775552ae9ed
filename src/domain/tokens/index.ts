import { beginSetup, finishSetup } from './setup.js'
import { makeLink, signIn, signOut } from './sign-in.js'
import { checkToken, createToken, listTokens, revokeToken } from './token-commands.js'
import { tokens } from './tokens.js'

export const tokenTables = [tokens]
export const tokenCommands = [
  createToken,
  listTokens,
  revokeToken,
  checkToken,
  beginSetup,
  finishSetup,
  makeLink,
  signIn,
  signOut,
] as const
