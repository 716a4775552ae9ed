export const name = 'recipe-kit'
