// Turns plan.md into a branch of a scratch repository. No model, no key:
//   npm run demo                 plays your part too
//   npm run demo -- --console    leaves it to you, in a browser; further flags go to `pleach open`
// The commands are the real ones. agent.mjs stands in for the agent, and makes up its costs.
import { inConsole } from './in-console.mjs'
import { inTerminal } from './in-terminal.mjs'
import { fail, makeRepository, repository, show, tell } from './scratch.mjs'

const [mode, ...openFlags] = process.argv.slice(2)

makeRepository()
if (mode !== undefined && mode !== '--console') fail(`The demo takes --console, and not ${mode}.`)

tell('A plan of four tasks, in a scratch repository. The three marked [P] may run side by side.')
show('pleach', ['import', 'plan.md', '--in-order'])

tell('Each task gets a worktree and an agent. Its work is checked, and then waits for your review.')
console.log('The agent is a script, and its costs are made up.')
if (mode === '--console') await inConsole(openFlags)
else inTerminal()

tell(`Look around, or delete it: ${repository}`)
console.log('On a project of your own: pleach work --ready --agent claude --check "npm test"')
