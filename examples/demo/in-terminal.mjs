// The demo that plays the person too.
import { ANSWER } from './moves.mjs'
import { BRANCH, fail, run, show, tell, workerArgs } from './scratch.mjs'

/** The exit code of a worker that has left something for a person. */
const WAITS = 6
const MOST_RUNS = 6

export function inTerminal() {
  for (let runs = 1; show('pleach', workerArgs(['--drain']), [0, WAITS]).status === WAITS; runs++) {
    if (runs === MOST_RUNS) fail('The plan did not finish.')
    playThePerson(runs === 1)
  }

  tell(
    'Every task has landed. Each of these merges passed the check, and your checkout is untouched.',
  )
  show('git', ['log', '--first-parent', '--oneline', BRANCH])
  show('git', ['diff', '--stat', 'main', BRANCH])
  show('pleach', ['tree'])
  tell('To play the person yourself, in a browser: npm run demo -- --console')
}

// Nothing lands before it is approved, and the worker is not running meanwhile. So both tasks that
// change index.mjs have begun from the same commit, and the second to land is sure to conflict.
function playThePerson(readsFirst) {
  const { items } = JSON.parse(run('pleach', ['waiting', '--json']).stdout)
  const idsOf = (kind) =>
    items
      .filter((item) => item.kind === kind)
      .map(({ about }) => about.creative_id)
      .sort((a, b) => a - b)

  tell('Nothing can move without you. The demo plays your part.')
  for (const id of idsOf('question')) show('pleach', ['answer', id, ANSWER])
  for (const [at, id] of idsOf('review').entries()) {
    if (readsFirst && at === 0) show('pleach', ['diff', id])
    const { commit } = JSON.parse(run('pleach', ['review', id, '--json']).stdout)
    show('pleach', ['review', id, '--commit', commit.slice(0, 10), '--approve'])
  }
}
