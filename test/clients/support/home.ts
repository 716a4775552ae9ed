import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { stringify } from 'smol-toml'

const KEY = 'a-dummy-key'

/**
 * Sets up a user whose clients reach the model at `url` and nothing else, and gives the user's
 * variables. It trusts no folder and grants no right.
 */
export function setUpHome(home: string, url: string, PATH: string) {
  const files = {
    // A login shell gets its PATH from /etc/profile, and then from here.
    '.profile': `export PATH='${PATH}'\n`,
    '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
    // OpenCode loads a plugin only after it has tried to install a package, for a minute if offline.
    '.npmrc': 'fetch-retries=0',
    '.claude.json': JSON.stringify({ hasCompletedOnboarding: true }),
    '.codex/config.toml': stringify({
      model_provider: 'scripted',
      check_for_update_on_startup: false,
      model_providers: {
        scripted: {
          name: 'Scripted',
          base_url: `${url}/codex/v1`,
          env_key: 'OPENAI_API_KEY',
          wire_api: 'responses',
        },
      },
      analytics: { enabled: false },
      feedback: { enabled: false },
      features: { plugins: false, apps: false },
    }),
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    }),
    '.config/opencode/opencode.json': JSON.stringify({
      autoupdate: false,
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${url}/opencode/v1`, apiKey: KEY } } },
    }),
  }

  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true })
    writeFileSync(join(home, name), `${content}\n`)
  }

  return {
    HOME: home,
    PATH,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',

    ANTHROPIC_BASE_URL: `${url}/claude`,
    ANTHROPIC_API_KEY: KEY,
    // Claude Code defers tools by default, but only when it talks to Anthropic's own address.
    ENABLE_TOOL_SEARCH: 'true',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_AUTOUPDATER: '1',

    OPENAI_API_KEY: KEY,

    GOOGLE_GEMINI_BASE_URL: `${url}/gemini`,
    GEMINI_API_KEY: KEY,

    OPENCODE_DISABLE_MODELS_FETCH: '1',
  }
}
