import { PleachError, type Sandbox } from '../../../ports/index.js'

/** Its parts are loaded on first use, since most calls never need them. */
export const quickJs: Sandbox = {
  async check(source) {
    // A missing engine is better found now than by the first run.
    const { loadEngine } = await import('./engine.js')
    loadEngine()

    const code = (await import('./compile.js')).compile(source)
    return typeof code === 'string' ? undefined : code
  },

  async load(start) {
    const code = (await import('./compile.js')).compile(start.source)
    const { failedMachine, ThreadMachine } = await import('./machine.js')
    try {
      return new ThreadMachine(
        typeof code === 'string' ? code : `throw new SyntaxError(${JSON.stringify(code.message)})`,
        start,
      )
    } catch (error) {
      // Thrown, it would make the run wait and try again, and nobody would see why.
      if (error instanceof PleachError) return failedMachine(error.message)
      throw error
    }
  },
}
