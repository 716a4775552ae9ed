import { LineCounter, parseDocument } from 'yaml'
import { YamlError } from '../../../ports/index.js'

export function readYaml(text: string): unknown {
  const lineCounter = new LineCounter()
  const document = parseDocument(text, {
    schema: 'failsafe',
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  })
  const [fault] = document.errors
  if (fault) throw new YamlError(fault.message, lineCounter.linePos(fault.pos[0]).line)

  try {
    return document.toJS()
  } catch (error) {
    // An alias that leads nowhere, or too many of them, shows only now and has no position.
    throw new YamlError(error instanceof Error ? error.message : String(error), 1)
  }
}
