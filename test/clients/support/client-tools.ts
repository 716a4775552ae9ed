import { existsSync } from 'node:fs'
import type { Result } from './api.js'

export const CLIENTS = ['claude', 'codex', 'gemini', 'opencode'] as const
export type ClientName = (typeof CLIENTS)[number]

/** Calls one of the client's tools, by the client's own name for it. */
type Use = (tool: string, input: unknown) => Promise<Result>

/** How a model does each thing in one client. */
type Tools = {
  /** Finds the working folder in what the model is sent. */
  folder: RegExp
  call(use: Use, name: string, args: object, declared: string[]): Promise<Result>
  shell(use: Use, command: string): Promise<Result>
  write(use: Use, path: string, content: string): Promise<Result>
}

const json = JSON.stringify

// Codex's model calls every tool from JavaScript. It is let run to its end, as a busy machine is slow.
const exec = (use: Use, code: string) => use('exec', `// @exec: {"yield_time_ms": 240000}\n${code}`)

export const TOOLS: Record<ClientName, Tools> = {
  claude: {
    folder: /Primary working directory: (.+)/g,
    async call(use, name, args, declared) {
      const tool = `mcp__pleach__${name}`
      if (!declared.includes(tool) && declared.includes('ToolSearch')) {
        await use('ToolSearch', { query: `select:${tool}` })
      }
      return use(tool, args)
    },
    shell: (use, command) => use('Bash', { command }),
    async write(use, file_path, content) {
      if (existsSync(file_path)) await use('Read', { file_path })
      return use('Write', { file_path, content })
    },
  },

  codex: {
    folder: /<cwd>(.+?)<\/cwd>/g,
    call: (use, name, args) =>
      exec(
        use,
        `const { content, isError } = await tools.mcp__pleach__${name.replaceAll('-', '_')}(${json(args)})
        for (const block of content) text(block.text)
        if (isError) throw 'The tool refused'`,
      ),
    shell: (use, cmd) =>
      exec(
        use,
        `let step = await tools.exec_command(${json({ cmd })})
        let output = step.output
        while (step.session_id !== undefined) {
          step = await tools.write_stdin({ session_id: step.session_id, chars: '' })
          output += step.output
        }
        text(output)
        if (step.exit_code !== 0) throw 'Exit code ' + step.exit_code`,
      ),
    write(use, path, content) {
      const lines = content.replace(/\n$/, '').replace(/^/gm, '+')
      const patch = `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch`
      return exec(use, `text(await tools.apply_patch(${json(patch)}))`)
    },
  },

  gemini: {
    folder: /Workspace Directories:\*\*\s+- (.+)/g,
    call: (use, name, args) => use(`mcp_pleach_${name}`, args),
    shell: (use, command) => use('run_shell_command', { command }),
    write: (use, file_path, content) => use('write_file', { file_path, content }),
  },

  opencode: {
    folder: /Working directory: (.+)/g,
    call: (use, name, args) => use(`pleach_${name}`, args),
    shell: (use, command) => use('bash', { command }),
    write: (use, filePath, content) => use('write', { filePath, content }),
  },
}
