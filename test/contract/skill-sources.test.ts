import * as nodeFs from 'node:fs'
import { dirname, join } from 'node:path'
import { memfs } from 'memfs'
import { describe, expect, it } from 'vitest'
import {
  DirSource,
  discover,
  newFsSource,
  newSkillCommandSource,
  register,
  registerSource,
  resolveSources,
  skillFolders,
} from '../../src/adapters/services/skill-folders/index.js'
import { failsafeYaml as yaml } from '../../src/adapters/services/yaml/index.js'
import { describeSkillTool } from '../../src/domain/skills/catalog.js'
import { refusalOf, tempFolder, testWorkspace } from '../support/workspace.js'

const skill = (body = 'Body', description = 'Does it') =>
  `---\ndescription: ${description}\n---\n${body}`
const names = ({ skills }) => skills.map(({ name }) => name)

describe.each([
  ['memfs', () => ({ fs: memfs().fs, root: '/root' })],
  ['a real folder', () => ({ fs: nodeFs, root: tempFolder() })],
])('skill sources on %s', (_, create) => {
  function folder(files, links = {}) {
    const { fs, root } = create()
    const at = (path) => join(root, path)
    const ready = (path) => {
      fs.mkdirSync(dirname(at(path)), { recursive: true })
      return at(path)
    }
    const write = (path, content) => fs.writeFileSync(ready(path), content)
    const link = (path, target) => fs.symlinkSync(at(target), ready(path))
    for (const [path, content] of Object.entries(files)) write(path, content)
    for (const [path, target] of Object.entries(links)) link(path, target)

    const options = { fs, yaml, dirs: [at('s')], project: at('p'), home: at('h') }
    const source = new DirSource(at('s'), { fs, yaml })
    const open = () => testWorkspace({ skills: { ...skillFolders(options), drafts: 'store' } })
    return { fs, at, write, link, options, source, open }
  }

  it('finds grouped and lower-case skills, and the nearest of a name wins', async () => {
    const { source, at } = folder({
      's/a/x/SKILL.md': skill(),
      's/x/SKILL.md': skill(),
      's/g/h/deep/skill.md': skill(),
      's/g/h/i/too-deep/SKILL.md': skill(),
      's/.git/hidden/SKILL.md': skill(),
    })
    const found = await source.discover()
    expect(names(found)).toEqual(['deep', 'x'])
    expect(found.skipped).toMatchObject([{ path: at('s/a/x/SKILL.md'), shadowed: true }])
  })

  it('skips each broken skill with its reason, and serves the rest', async () => {
    const { source, at } = folder({
      's/a/SKILL.md': '# Bare',
      's/b/SKILL.md': skill('', '&a [*a]'),
      's/c/SKILL.md/x': '',
      's/ok/SKILL.md': skill(),
    })
    const found = await source.discover()
    expect(names(found)).toEqual(['ok'])
    expect(found.skipped.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
      expect.stringContaining(`${at('s/a/SKILL.md')} It has no front matter`),
      expect.stringContaining('holds itself'),
      expect.stringContaining('not a file'),
    ])
  })

  it('reads UTF-16, and skips a file of another encoding', async () => {
    const { source } = folder({
      's/a/SKILL.md': Buffer.from(skill('é'), 'utf16le'),
      's/b/SKILL.md': Buffer.from(skill('é!'), 'latin1'),
    })
    expect(await source.discover()).toMatchObject({
      skills: [{ body: 'é' }],
      skipped: [{ reason: expect.stringContaining('another encoding') }],
    })
  })

  it('follows links, ends a loop, and lets no link rename a skill', async () => {
    const { source } = folder(
      { 'away/SKILL.md': skill(), 's/z/SKILL.md': skill() },
      { 's/linked': 'away', 's/g/up': 's', 's/g/alias': 's/z' },
    )
    expect(names(await source.discover())).toEqual(['linked', 'z'])
  })

  it('does not call a skill shadowed by itself, seen through a link', async () => {
    const { options } = folder(
      { 'p/.agents/skills/a/SKILL.md': skill() },
      { 'p/.claude/skills': 'p/.agents/skills' },
    )
    const { source, skipped } = await newFsSource(...resolveSources(options))
    expect([names(await source.discover()), skipped]).toEqual([['a'], []])
  })

  it('serves by precedence, with the store between the project and the home', async () => {
    const usual = (base) => ['.pleach', '.agents', '.claude'].map((dir) => `${base}/${dir}/skills`)
    const { fs, at, write, open } = folder({})
    const workspace = await open()
    await workspace.call('SkillDraft', { name: 'a', description: 'Does it', body: 'Stored' })
    for (const step of ['evaluate', 'stage', 'activate'])
      await workspace.call(`skill_${step}`, { name: 'a' })
    for (const dir of ['s', ...usual('p'), ...usual('h')]) write(`${dir}/a/SKILL.md`, skill(dir))

    for (const dir of ['s', ...usual('p')]) {
      expect(await workspace.call('Skill', { name: 'a' })).toBe(dir)
      fs.rmSync(at(dir), { recursive: true })
    }
    expect(await workspace.call('Skill', { name: 'a' })).toBe('Stored')
  })

  it.each(['p/.pleach/skills-quarantine', 'elsewhere'])(
    'never serves a quarantine that lies in %s',
    async (place) => {
      const { options } = folder(
        { [`${place}/d/SKILL.md`]: skill(), 's/skills-quarantine/e/SKILL.md': skill() },
        {
          ...(place === 'elsewhere' && { 'p/.pleach/skills-quarantine': place }),
          's/folder': `${place}/d`,
          's/file/SKILL.md': `${place}/d/SKILL.md`,
        },
      )
      const { skills, skipped } = await skillFolders(options).above.discover()
      expect(skills).toEqual([])
      expect(skipped.map(({ reason }) => reason)).toEqual(
        Array(2).fill(expect.stringContaining('quarantine')),
      )
    },
  )

  it.each(['p', 'p/.pleach/skills-quarantine/d', 'link'])(
    'refuses to serve %s, which overlaps the quarantine',
    (dir) => {
      const { options, at } = folder({ 'p/.pleach/x': '' }, { link: 'p/.pleach' })
      expect(() => skillFolders({ ...options, dirs: [at(dir)] })).toThrow('overlaps the quarantine')
    },
  )

  it('keeps assets inside their folder, even one swapped for a link', async () => {
    const { fs, at, link, source } = folder(
      { 's/a/SKILL.md': skill(), 's/a/docs/x.md': 'x', 's/a/.env': '', 'out/y': 'y' },
      { 's/a/in': 's/a/docs/x.md', 's/a/file': 'out/y', 's/a/folder': 'out' },
    )
    const [found] = (await source.discover()).skills
    expect(found.assets).toEqual(['docs/x.md', 'in'])
    fs.rmSync(at('s/a/docs/x.md'))
    link('s/a/docs/x.md', 'out/y')
    for (const name of ['docs/x.md', 'file', 'folder/y', '../../out/y', at('out/y'), '.env'])
      expect(await found.readAsset(name)).toBeUndefined()
  })

  it('changes its stamp when a grouped skill comes, while a snapshot stays', async () => {
    const { source, write } = folder({ 's/g/a/SKILL.md': skill() })
    const [before, snapshot] = [await source.stamp(), await newFsSource(source)]
    expect(await source.stamp()).toBe(before)
    write('s/g/b/SKILL.md', skill())
    expect(await source.stamp()).not.toBe(before)
    expect(names(await snapshot.source.discover())).toEqual(['a'])
  })

  it('registers the Skill tool only when there is a skill', async () => {
    const { fs, at, source } = folder({ 's/a/SKILL.md': skill() })
    const catalog = []
    await register(catalog, at('none'), { fs })
    expect(await discover(at('none'), { fs })).toEqual({ skills: [], skipped: [] })
    await registerSource(catalog, source)
    expect(catalog).toMatchObject([
      { name: 'Skill', description: expect.stringContaining('- a: Does it') },
    ])
  })

  it('lets a registered Skill tool say why a skill is skipped', async () => {
    const catalog = []
    await registerSource(
      catalog,
      folder({ 's/a/SKILL.md': skill(), 's/b/SKILL.md': 'Bare' }).source,
    )
    await expect(catalog[0].run({ name: 'b' })).rejects.toThrow(/is skipped.*no front matter/)
  })

  it('fills in $ARGUMENTS and leaves $50', async () => {
    const commands = newSkillCommandSource(
      folder({ 's/a/SKILL.md': skill('$50 for $ARGUMENTS') }).source,
    )
    expect(await commands.list()).toEqual([{ name: 'a', description: 'Does it' }])
    expect(await commands.expand('/a $& tea')).toBe('$50 for $& tea')
    expect(await commands.expand('/b')).toBeUndefined()
  })

  it('offers as commands only the skills that are listed', async () => {
    const { source } = folder({ 's/a/SKILL.md': skill('A'), 's/b/SKILL.md': skill('B') })
    const commands = newSkillCommandSource([{ name: 'b' }, { name: 'gone' }], source)
    expect(await commands.list()).toEqual([{ name: 'b', description: 'Does it' }])
    expect([await commands.expand('/a'), await commands.expand('/b')]).toEqual([undefined, 'B'])
    expect(await newSkillCommandSource([], source).list()).toEqual([])
  })

  it('lets the Skill tool list assets, load text, and refuse the rest', async () => {
    const workspace = await folder({
      's/a/SKILL.md': skill(),
      's/a/x.md': 'a \ufffd',
      's/a/y.png': Buffer.from([0x89, 0xff, 0]),
    }).open()
    const load = (asset) => workspace.call('Skill', { name: 'a', asset })
    expect(await load(undefined)).toMatch(/^Body[^]*- x.md\n- y.png$/)
    expect(await load('x.md')).toBe('a \ufffd')
    expect((await refusalOf(load('y.png'))).code).toBe('invalid')
    expect((await refusalOf(load('../a/x.md'))).code).toBe('not_found')
  })

  it('lets the Skill tool say why a broken skill cannot be loaded', async () => {
    const workspace = await folder({ 's/a/SKILL.md': '# Bare' }).open()
    await expect(workspace.call('Skill', { name: 'a' })).rejects.toThrow('no front matter')
  })

  it('lets the Skill tool find by query, and page without loss', async () => {
    const body = 'é👩‍👩‍👧 "line"\n'.repeat(500) + 'End'
    const workspace = await folder({
      's/a/SKILL.md': skill(body, 'Café menus'),
      's/b/SKILL.md': skill(),
    }).open()
    expect(await workspace.call('Skill', { query: 'CAFÉ prices' })).toBe('- a: Café menus')

    let read = ''
    for (let args = { name: 'a', max_chars: 1000 }; args;) {
      const page = await workspace.call('Skill', args)
      expect(page.length).toBeLessThanOrEqual(1000)
      const [text, more] = page.split('\n\nMore: Skill ')
      read += text
      args = more && JSON.parse(more)
    }
    expect(read).toBe(body)
  })
})

it.each([20, 1000, 10_000])(
  'describes %i skills in 2,000 characters, and counts the rest',
  (count) => {
    const text = describeSkillTool(
      Array.from({ length: count }, (_, at) => ({
        name: `skill-${at}`,
        description: 'word '.repeat(200),
      })),
    )
    const rest = Number(/and ([\d,]+) more/.exec(text)?.[1].replace(',', '') ?? 0)
    expect(text.length).toBeLessThanOrEqual(2000)
    expect(text.match(/^- /gm).length + rest).toBe(count)
  },
)
