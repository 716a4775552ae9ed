import { execFileSync, spawnSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'

const COMMIT = '724ff2a'

/** A shallow clone lacks it. */
export const HAS_RELEASE_1 = spawnSync('git', ['cat-file', '-e', `${COMMIT}^{commit}`]).status === 0

/** Builds release 1 from its commit, by its own build script, with this checkout's packages. */
export function buildRelease1(folder) {
  execFileSync('git', ['archive', '--output', join(folder, 'source.tar'), COMMIT])
  execFileSync('tar', ['-xf', 'source.tar'], { cwd: folder })
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction')
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: folder })
  return {
    library: join(folder, 'dist/composition/index.js'),
    program: join(folder, 'dist/program/pleach.js'),
  }
}
