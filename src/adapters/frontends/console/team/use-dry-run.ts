import { useEffect, useState } from 'preact/hooks'
import { messageOf } from '../parts/toasts.js'

interface Outcome<Statement> {
  readonly statement?: Statement
  readonly fault?: string
}

/** `choices` stands for all that was chosen. It never gives the statement of earlier choices. */
export function useDryRun<Statement>(
  choices: string,
  rehearse: () => Promise<Statement>,
): Outcome<Statement> {
  const [outcome, setOutcome] = useState<Outcome<Statement> & { of: string }>()
  useEffect(() => {
    let isWanted = true
    void rehearse()
      .then(
        (statement) => ({ statement }),
        (error: unknown) => ({ fault: messageOf(error) }),
      )
      .then((found) => isWanted && setOutcome({ of: choices, ...found }))
    return () => void (isWanted = false)
  }, [choices])
  return outcome?.of === choices ? outcome : {}
}
