// The project's tests. A helper is tested from the day that it is exported.
const { scale, shoppingList } = await import('./index.mjs')

function expectEggs(what, { eggs }, expected) {
  if (eggs === expected) return
  console.error(`${what} should take ${expected} eggs, not ${eggs}.`)
  process.exit(1)
}

if (scale) expectEggs('A recipe of 2 eggs for 2, made for 6,', scale({ eggs: 2 }, 2, 6), 6)
if (shoppingList) expectEggs('Recipes of 2 and 3', shoppingList([{ eggs: 2 }, { eggs: 3 }]), 5)

console.log('All checks passed.')
