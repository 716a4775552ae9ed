import { defineModule, type Module } from '../core/index.js'
import { addActor, listActors, updateActor } from './actor-commands.js'
import { deactivateCommand, reactivateActor } from './deactivate.js'
import { firstOwner } from './enrol.js'
import { eraseCommand } from './erase.js'
import { findActorCommand } from './find-actor.js'
import { shareCreative } from './share.js'
import { tokenEvents } from './tokens/events.js'
import { purgeTokens, revokeTokens } from './tokens/departure.js'
import { beginSetup, finishSetup } from './tokens/setup.js'
import { makeLink, signIn, signOut } from './tokens/sign-in.js'
import { checkToken, createToken, listTokens, revokeToken } from './tokens/token-commands.js'
import { tokens } from './tokens/tokens.js'
import { whoamiCommand } from './whoami.js'

/**
 * The commands for actors and shares, and the tokens by which a server knows them. `modules` gives
 * all modules, this one too, for their shares of a deactivation or an erasure.
 */
export const teamModule = (modules: () => readonly Module[]) =>
  defineModule({
    name: 'team',
    tables: [tokens],
    events: [tokenEvents],
    commands: [
      whoamiCommand(modules),
      listActors,
      findActorCommand,
      addActor,
      updateActor,
      deactivateCommand(modules),
      reactivateActor,
      eraseCommand(modules),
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
    deactivate: revokeTokens,
    purge: purgeTokens,
  })
