import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'
import { sandbox } from '../support/program.js'

const DEMO = fileURLToPath(new URL('../../examples/demo/run.mjs', import.meta.url))

it('turns the plan of the demo into a branch, through a failed check, a conflict and a question', async () => {
  const { folder, shell } = sandbox()
  const env = { DEMO, TMPDIR: folder, PLEACH_STORE: 'postgres://not-the-demos', PLEACH_AS: 'x' }
  const { code, stdout: said } = await shell('node "$DEMO" 2>&1', { env })

  expect(code, said).toBe(0)
  expect(said).toMatch(/Scale a recipe: .*check failed/i)
  expect(said).toMatch(/(Scale a recipe|Make a shopping list): .*conflict/i)
  expect(said).toMatch(/Which cup do the recipes use\?[^]*\$ pleach answer \d+ metric/)
  expect(said).not.toContain('\x1b')

  const inRepository = async (line: string) => {
    const result = await shell(`cd pleach-demo-*/recipe-kit && ${line}`)
    expect(result.code, result.stderr).toBe(0)
    return result.stdout
  }
  expect(await inRepository('git status --short && git rev-list --count main')).toBe('1\n')
  expect(await inRepository('git rev-list --count --first-parent main..pleach/landed')).toBe('4\n')

  await inRepository('git merge pleach/landed && node check.mjs')
  expect(await inRepository('cat index.mjs cups.mjs README.md')).toMatch(
    /scale\.mjs[^]*shopping-list\.mjs[^]*cups \* 250[^]*millilitres/,
  )
}, 120_000)
