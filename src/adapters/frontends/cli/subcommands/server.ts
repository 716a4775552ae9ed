import * as z from 'zod'
import { parametersOf, readArguments } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import type { LoginRequest } from '../host.js'
import { shellQuote } from '../../kit/shell-quote.js'
import { askInSecret } from '../questions.js'
import { type Args, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'

const USUAL_PORT = 4646

const portFlag = z.int().min(0).max(65_535)

const serveFlags = {
  name: 'pleach serve',
  input: z.lazy(() =>
    z.object({
      host: z.string().min(1).default('127.0.0.1').describe('The address to listen on'),
      port: portFlag.default(USUAL_PORT).describe('The port; 0 takes a free one'),
      allow_host: z
        .array(z.string())
        .default([])
        .describe('A name that clients reach it by, such as that of a proxy; repeatable'),
      allow_origin: z
        .array(z.string())
        .optional()
        .describe('The origin of a web page that may call it; repeatable (PLEACH_ALLOW_ORIGIN)'),
      rate: z
        .int()
        .min(1)
        .optional()
        .describe('Requests a second for each actor; 1,000 unless given'),
    }),
  ),
}

const openFlags = {
  name: 'pleach open',
  input: z.lazy(() =>
    z.object({
      port: portFlag.optional().describe('Start a server on this port; 0 takes a free one'),
      'no-browser': z.boolean().optional().describe('Only print the link'),
    }),
  ),
}

const tokenFlag = {
  token: { type: 'string', description: 'Unless given, PLEACH_TOKEN, or else it is asked for' },
} as const

export const serverSubcommands: readonly Subcommand[] = [
  {
    words: 'open',
    summary: 'Open the console in a browser, signed in',
    description:
      'Open the console in a browser, signed in as the person who acts. If no server of yours runs on this store, it starts one and stays until Ctrl-C.',
    examples: ['open', 'open --no-browser', 'open --profile team'],
    get flags() {
      return parametersOf(openFlags).properties
    },
    run(args, terminal) {
      const { port, 'no-browser': printsOnly } = readArguments(openFlags, args)
      return terminal.host.openConsole(terminal.target, {
        port,
        usualPort: USUAL_PORT,
        browser: !printsOnly,
        onReady: (ready) =>
          terminal.print(ready, ({ url, link, started }) =>
            [
              `The console is at ${url}`,
              `This link signs you in, once and within five minutes:\n${link}`,
              ...(started ? ['It is served until you press Ctrl-C.'] : []),
            ].join('\n'),
          ),
      })
    },
  },
  {
    words: 'serve',
    summary: 'Serve MCP, the JSON API and the console over HTTP',
    examples: [
      'serve',
      'serve --port 8080 --allow-host pleach.example.com',
      'serve --allow-origin http://localhost:5173',
    ],
    get flags() {
      return parametersOf(serveFlags).properties
    },
    run(args, terminal) {
      const { host, port, allow_host, allow_origin, rate } = readArguments(serveFlags, args)
      const origins = allow_origin ?? [process.env.PLEACH_ALLOW_ORIGIN ?? '']
      return terminal.host.serve(terminal.target, {
        host,
        port,
        allowedHosts: allow_host,
        allowedOrigins: origins.flatMap((list) => list.match(/[^\s,]+/g) ?? []),
        requestsPerSecond: rate,
        onReady: (ready) =>
          terminal.print(ready, ({ url, setup_token }) =>
            [
              `Listening on ${url}`,
              'For the console, run "pleach open" on this machine, or sign in there with a token.',
              ...(setup_token
                ? [
                    `Nobody has a token yet. From another machine, get the first with: pleach setup ${url} --token ${setup_token}`,
                  ]
                : []),
            ].join('\n'),
          ),
      })
    },
  },
  {
    words: 'setup',
    positionals: { url: 'URL', token: '[TOKEN]' },
    summary: "Turn a new server's setup token into the first account",
    examples: ['setup https://pleach.example.com --name ana'],
    flags: {
      ...tokenFlag,
      name: { type: 'string', description: 'Your name there' },
      email: { type: 'string', description: 'Your email' },
    },
    run: ({ name, email, ...args }, terminal) =>
      signIn(args, terminal, { name: textOf(name), email: textOf(email) }),
  },
  {
    words: 'login',
    positionals: { url: 'URL', token: '[TOKEN]' },
    summary: "Keep a server's token in a profile",
    examples: ['login https://pleach.example.com --profile team'],
    flags: tokenFlag,
    run: (args, terminal) => signIn(args, terminal),
  },
  {
    words: 'token create',
    summary: 'Make a token for an actor',
    examples: ['token create --for reviewer --scope full --expires 30d'],
    command: 'token_create',
  },
  {
    words: 'token list',
    summary: 'List the tokens',
    examples: ['token list'],
    command: 'token_list',
  },
  {
    words: 'token revoke',
    positionals: { id: 'ID' },
    summary: 'Make a token worthless',
    examples: ['token revoke 3'],
    command: 'token_revoke',
  },
]

async function signIn(
  args: Args,
  terminal: Terminal,
  setup?: LoginRequest['setup'],
): Promise<void> {
  const token = (textOf(args.token) ?? (process.env.PLEACH_TOKEN || (await askForToken()))).trim()
  const profile = terminal.given.profile ?? 'default'
  const answer = await terminal.host.login({ url: textOf(args.url) ?? '', token, profile, setup })
  terminal.print(answer, ({ url, actor, scope, path }) =>
    [
      `You are ${actor} at ${url}, with ${scope} scope. The token is in ${path}.`,
      `Use it with: pleach tree --profile ${shellQuote(profile)}`,
    ].join('\n'),
  )
}

async function askForToken(): Promise<string> {
  const token = await askInSecret('Token: ')
  if (token !== undefined) return token
  throw new PleachError(
    'invalid',
    'No token was given. Pass --token, or send it on standard input.',
  )
}
