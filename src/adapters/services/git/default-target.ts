/** The branch that work lands on, unless another is named. */
export const DEFAULT_TARGET = 'pleach/landed'
