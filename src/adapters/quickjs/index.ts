import type { Sandbox } from '../../ports/index.js'

/** Its parts are loaded on first use, since most calls never need them. */
export const quickJs: Sandbox = {
  async check(source) {
    const code = (await import('./compile.js')).compile(source)
    return typeof code === 'string' ? undefined : code
  },

  async load(start) {
    const code = (await import('./compile.js')).compile(start.source)
    const { ThreadMachine } = await import('./machine.js')
    return new ThreadMachine(
      typeof code === 'string' ? code : `throw new SyntaxError(${JSON.stringify(code.message)})`,
      start,
    )
  },
}
