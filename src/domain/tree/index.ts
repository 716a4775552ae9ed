import { creatives, descriptions } from './creatives.js'
import { taggings } from './tags.js'

export const treeTables = [creatives, descriptions, taggings]
