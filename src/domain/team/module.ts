import { defineModule } from '../core/index.js'
import { addActor, listActors, updateActor } from './actor-commands.js'
import { firstOwner } from './enrol.js'
import { shareCreative } from './share.js'
import { beginSetup, finishSetup } from './tokens/setup.js'
import { makeLink, signIn, signOut } from './tokens/sign-in.js'
import { checkToken, createToken, listTokens, revokeToken } from './tokens/token-commands.js'
import { tokens } from './tokens/tokens.js'
import { whoami } from './whoami.js'

/** The commands for actors and shares, and the tokens by which a server knows them. */
export const teamModule = defineModule({
  name: 'team',
  tables: [tokens],
  commands: [
    whoami,
    listActors,
    addActor,
    updateActor,
    shareCreative,
    createToken,
    listTokens,
    revokeToken,
    checkToken,
    beginSetup,
    finishSetup,
    makeLink,
    signIn,
    signOut,
  ],
  firstUse: firstOwner,
})
