import { addActor, listActors, updateActor, whoami } from './actor-commands.js'
import { shareCreative } from './share.js'

export const teamCommands = [whoami, listActors, addActor, updateActor, shareCreative] as const
