import { addActor, listActors, updateActor } from './actor-commands.js'
import { shareCreative } from './share.js'
import { whoami } from './whoami.js'

export const teamCommands = [whoami, listActors, addActor, updateActor, shareCreative] as const
