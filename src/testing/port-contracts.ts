import { describe, expect, test } from 'vitest'
import { type Clock, type Markdown, type Random, type Yaml, YamlError } from '../ports/index.js'

export interface PortContractOptions<Port> {
  readonly name: string
  /** Called for each test. */
  readonly create: () => Port | Promise<Port>
}

const DAY_MS = 24 * 60 * 60 * 1000

export function clockContract({ name, create }: PortContractOptions<Clock>): void {
  describe(`the clock contract on ${name}`, () => {
    test('the time is in whole milliseconds, and a sleep moves it on', async () => {
      const clock = await create()
      const before = clock.now()
      await clock.sleep(20)
      expect(before).toSatisfy(Number.isSafeInteger)
      expect(clock.now()).toBeGreaterThan(before)
    })

    test('a loop of sleeps lets the event loop turn', async () => {
      const clock = await create()
      let hasTurned = false
      setImmediate(() => (hasTurned = true))
      for (let count = 0; count < 5; count++) await clock.sleep(1)
      expect(hasTurned, 'A sleep must wait for a timer or for setImmediate').toBe(true)
    })

    test('a sleep resolves when its signal aborts, or has aborted', async () => {
      const clock = await create()
      const controller = new AbortController()
      const sleep = clock.sleep(DAY_MS, controller.signal)
      controller.abort()
      await expect(sleep).resolves.toBeUndefined()
      await expect(clock.sleep(DAY_MS, controller.signal)).resolves.toBeUndefined()
    })
  })
}

export function randomContract({ name, create }: PortContractOptions<Random>): void {
  describe(`the random contract on ${name}`, () => {
    test('a token has room for 128 bits, and is safe in a URL', async () => {
      const random = await create()
      for (let count = 0; count < 100; count++) expect(random.token()).toMatch(/^[\w-]{22,}$/)
    })

    test('no token comes twice, even from two sources', async () => {
      const sources = [await create(), await create()]
      const tokens = sources.flatMap((random) => Array.from({ length: 500 }, () => random.token()))
      expect(new Set(tokens).size).toBe(1000)
    })
  })
}

export function markdownContract({ name, create }: PortContractOptions<Markdown>): void {
  const parse = async (source: string, limits = { depth: 9, items: 9 }) =>
    (await create()).parse(source, limits)
  const paragraph = (source: string) => ({ kind: 'paragraph', source })

  describe(`the Markdown contract on ${name}`, () => {
    test('blocks keep their source, without the indent of their lists', async () => {
      expect(await parse('## A *b*\n\n- one\n  two\n  - [x] in\n\n---\n\n> said\n')).toMatchObject({
        blocks: [
          { kind: 'heading', level: 2, text: 'A *b*' },
          {
            kind: 'list',
            items: [[paragraph('one\ntwo'), { kind: 'list', items: [[paragraph('[x] in')]] }]],
          },
          { kind: 'rule' },
          { kind: 'quote', source: '> said' },
        ],
      })
    })

    test('fenced code holds no headings or lists', async () => {
      const source = '```\n# no\n- no\n```'
      expect(await parse(source)).toMatchObject({ blocks: [{ kind: 'other', source }] })
    })

    test('a limit may be reached, and is named when it is crossed', async () => {
      const source = '# a\n\n- b\n  - c\n'
      expect(await parse(source, { depth: 2, items: 3 })).toHaveProperty('blocks')
      // The import checks the exact depth itself, and needs only to be spared a runaway.
      expect(await parse(`${'- '.repeat(9)}a`, { depth: 2, items: 99 })).toBe('depth')
      expect(await parse(source, { depth: 2, items: 2 })).toBe('items')
    })

    test('a piece of a document is given the link definitions that it uses', async () => {
      const document = await parse('[A] and [b]\n\n[a]: /one\n\n[b]: /two\n')
      expect(typeof document === 'object' && document.definitionsUsedBy('[A]')).toEqual([
        '[a]: /one',
      ])
    })

    test('HTML has no raw tag and no script link from the source', async () => {
      const html = await (await create()).toHtml('**a** <script>b</script> [c](javascript:d)')
      expect(html).toContain('<strong>a</strong>')
      expect(html).not.toMatch(/<script|href="javascript/)
    })
  })
}

export function yamlContract({ name, create }: PortContractOptions<Yaml>): void {
  const read = async (text: string) => (await (await create()).reader())(text)

  describe(`the YAML contract on ${name}`, () => {
    test('every scalar stays text', async () => {
      expect(await read('a: 007\nb: [1.10, true]\nc:\n  d: 2026-01-01\n')).toEqual({
        a: '007',
        b: ['1.10', 'true'],
        c: { d: '2026-01-01' },
      })
    })

    test('an empty document is null', async () => {
      expect(await read('')).toBeNull()
    })

    test('text that is not YAML throws a YamlError with its line', async () => {
      const reading = read('a: b\nc: d: e\n')
      await expect(reading).rejects.toBeInstanceOf(YamlError)
      await expect(reading).rejects.toHaveProperty('line', 2)
    })
  })
}
