// Stands in for a coding agent: the turn comes on standard input, and what it prints is the reply.
import { text } from 'node:stream/consumers'

const [, part] = /Your part: (.*)/.exec(await text(process.stdin))
console.log(`${part}: done.`)
