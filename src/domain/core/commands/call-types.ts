// The types of a call, worked out from its command. They read a command by its shape, since the
// type `Command` names `Scope`, which names these.

export interface Callable {
  readonly input: { readonly _zod: { readonly input: unknown } }
  run(...args: never): unknown
}

export type ArgsOf<C extends Callable> = C['input']['_zod']['input']

export type Formats<Args> = 'format' extends keyof Args ? Args['format'] : never

/** A command with a `format` answers with Markdown text, unless `json` is asked for. */
export type AnswerOf<C extends Callable, Format = undefined> =
  'markdown' extends Formats<ArgsOf<C>>
    ? Format extends 'json'
      ? Exclude<Awaited<ReturnType<C['run']>>, string>
      : string
    : Awaited<ReturnType<C['run']>>

export type WithFormat<Args, Format> = Args &
  ('markdown' extends Formats<Args> ? { format?: Format } : unknown)
