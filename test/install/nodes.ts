import { execFileSync } from 'node:child_process'
import { delimiter, dirname, resolve } from 'node:path'

/** A Node, with the variables under which `node` and `npm` are it and the npm beside it. */
function describeNode(path) {
  // `npm run` exports its own settings, such as where the headers of its Node are.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(registry|cache|userconfig)$)/.test(name),
  )
  const PATH = `${dirname(path)}${delimiter}${process.env.PATH}`
  const env = { ...Object.fromEntries(inherited), PATH }
  const print = (command, ...args) => execFileSync(command, args, { env, stdio: 'pipe' })
  const versions = JSON.parse(print(path, '-p', 'JSON.stringify(process.versions)'))
  return {
    name: `Node ${versions.node} and npm ${String(print('npm', '--version')).trim()}`,
    path,
    env,
    abi: versions.modules,
    driverMajor: versions.napi >= 10 ? 13 : 12,
  }
}

const other = process.env.PLEACH_TEST_NODE

/** The Node that runs the tests, then the one that `PLEACH_TEST_NODE` names. */
export const NODES = [process.execPath, ...(other ? [resolve(other)] : [])].map(describeNode)
