import { fingerprint } from '../../core/index.js'
import type { BaseFile } from './base.js'

const VERSIONS_KEPT = 100

/** Names a text of the file, whatever its line ends. */
export function versionOf(text: string): string {
  return fingerprint(text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'))
}

/** The text that the last sync left, or meant to leave. */
export function isLatest(base: BaseFile, version: string): boolean {
  return base.versions.at(-1) === version
}

/** The text that the last sync replaced is not old: its answer may never have been saved. */
export function isOldVersion(base: BaseFile, version: string): boolean {
  return base.versions.includes(version) && !isLatest(base, version) && version !== base.replaced
}

export function withVersions(base: BaseFile, given: string, gave: string): string[] {
  return keepLatest(base.versions, [given, gave], VERSIONS_KEPT)
}

/** The last few of a list and its additions, none of them twice. */
export function keepLatest(
  list: readonly string[],
  added: readonly string[],
  count: number,
): string[] {
  return [...list.filter((entry) => !added.includes(entry)), ...new Set(added)].slice(-count)
}
