// What the demo's agent does, in place of a model. It goes by the prompt alone, so it can also
// script the model of a real coding client.
//
// "Scale a recipe" fails its check once. "Convert cups" asks a question. "Scale a recipe" and "Make a
// shopping list" both add a line at the end of index.mjs, so the later one to land has a conflict,
// provided that both began before either landed. Work that is sent back gains a line that quotes the review.

/**
 * @typedef {object} Move
 * @property {Record<string, string>} files The whole content of each file to write.
 * @property {{ question: string, choices: string[] }} [ask] For `pleach ask`.
 * @property {string} report The agent's last message.
 */

const NAME = "export const name = 'recipe-kit'\n"
const SCALE = "export { scale } from './scale.mjs'\n"
const SHOPPING = "export { shoppingList } from './shopping-list.mjs'\n"

const scaleModule = (amount) => `export function scale(amounts, from, to) {
  const scaled = Object.entries(amounts).map(([name, amount]) => [name, ${amount}])
  return Object.fromEntries(scaled)
}
`

const SHOPPING_MODULE = `export function shoppingList(recipes) {
  const list = {}
  for (const [name, amount] of recipes.flatMap(Object.entries))
    list[name] = (list[name] ?? 0) + amount
  return list
}
`

const README = `# Recipe kit

- \`scale(amounts, from, to)\` gives the amounts for another number of servings.
- \`shoppingList(recipes)\` adds up what several recipes need.
- \`millilitres(cups)\`, in \`cups.mjs\`, converts cups.
`

/** The millilitres in a cup, by the choice that stands for it. */
const CUPS = { US: 237, metric: 250 }

/** What the demo's person answers. */
export const ANSWER = 'metric'

/** The task that a prompt is about. @param {string} prompt */
export function taskOf(prompt) {
  const [, id, title] = /^# Task \[(\d+)\] (.*)$/m.exec(prompt) ?? []
  if (title === undefined) throw new Error('The prompt names no task.')
  return { id: Number(id), title }
}

/** The last task goes round in circles, until it is tried afresh. @param {string} prompt */
export function getsStuck(prompt) {
  const isFirstRun = !/^## (An earlier attempt|The review sent|The last round)/m.test(prompt)
  return isFirstRun && taskOf(prompt).title.includes('Describe the helpers')
}

/** @param {string} prompt @returns {Move} */
export function moveFor(prompt) {
  const review = /^## The review sent the work back\n.*\n((?:>.*\n)+)/m.exec(prompt)?.[1]
  const move = plainMove(prompt, review !== undefined)
  const [[path, content] = []] = Object.entries(move.files)
  if (review === undefined || path === undefined) return move

  const said = review.replace(/^>/gm, '').replace(/\s+/g, ' ').trim()
  const note = `${path.endsWith('.md') ? '\n' : '// '}The review said: ${said}\n`
  return {
    files: { ...move.files, [path]: content + note },
    report: `Noted the review in ${path}.`,
  }
}

/** @returns {Move} */
function plainMove(prompt, wasChecked) {
  const { title } = taskOf(prompt)
  if (/^## Conflict/m.test(prompt)) {
    const files = { 'index.mjs': NAME + SCALE + SHOPPING }
    return { files, report: 'Kept both exports in index.mjs.' }
  }

  if (title.includes('Scale a recipe'))
    return scale(wasChecked || /^## The check failed/m.test(prompt))
  if (title.includes('Make a shopping list')) {
    const files = { 'shopping-list.mjs': SHOPPING_MODULE, 'index.mjs': NAME + SHOPPING }
    return { files, report: 'Added shoppingList(recipes).' }
  }
  if (title.includes('Convert cups'))
    return cups(/^## The answer.*\n((?:>.*\n)+)/m.exec(prompt)?.[1])
  if (title.includes('Describe the helpers'))
    return { files: { 'README.md': README }, report: 'The README lists the three helpers.' }

  throw new Error(`This agent knows only the tasks of plan.md, and not "${title}".`)
}

/** @returns {Move} */
function scale(hasFailed) {
  if (hasFailed) {
    const files = { 'scale.mjs': scaleModule('(amount * to) / from') }
    return { files, report: 'Added scale(amounts, from, to). It now divides by the old servings.' }
  }
  const files = { 'scale.mjs': scaleModule('amount * to'), 'index.mjs': NAME + SCALE }
  return { files, report: 'Added scale(amounts, from, to).' }
}

/** @returns {Move} */
function cups(answer) {
  if (answer === undefined) {
    const ask = { question: 'Which cup do the recipes use?', choices: Object.keys(CUPS) }
    return { files: {}, ask, report: 'A cup has 237 or 250 ml, so I asked which.' }
  }
  const size = /\bmetric\s*$/.test(answer) ? CUPS.metric : CUPS.US
  const files = { 'cups.mjs': `export const millilitres = (cups) => cups * ${size}\n` }
  return { files, report: `Added millilitres(cups), with ${size} ml to the cup.` }
}
