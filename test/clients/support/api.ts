/** A tool's result, as the model was given it. */
export type Result = { id: string; text: string; isError: boolean }

/** What a request says, whichever API it came by. */
export type Heard = {
  /** The tools that it declares. A deferred tool is not among them. */
  tools: string[]
  /** The blocks of text that the user's side wrote, oldest first. */
  userTexts: string[]
  /** What the model said before in this session. */
  modelTexts: string[]
  results: Result[]
}

export type Reply = { text: string } | { id: string; tool: string; input: unknown }
export type Usage = { input: number; output: number }

/** One provider's wire format. */
export type Api = {
  path: RegExp
  hear(body): Heard
  /** Server-sent events if it is an array, and else one JSON body. */
  answer(reply: Reply, usage: Usage, body, path: string): object | object[]
  refusal(status: number): object
}

/** The texts in a string, or in a list of blocks. */
export function textsOf(content): string[] {
  if (typeof content === 'string') return [content]
  return (content ?? []).flatMap((block) => block.text ?? [])
}
