import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

export const PROGRAM = fileURLToPath(new URL('../dist/program/pleach.js', import.meta.url))

/** Makes a child write its peak memory, in kilobytes, to descriptor 3 as it ends. */
export const REPORT_PEAK =
  'data:text/javascript,import { writeSync } from "node:fs";' +
  'process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS)))'

/** A running process's resident memory, now or at its peak. It reads /proc, so needs Linux. */
export function megabytesOf(pid: number | undefined, field: 'VmRSS' | 'VmHWM'): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6
}

/** The processor time that a running process has used, in steps of 10. It needs Linux too. */
export function cpuMillisecondsOf(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? []
  return (Number(fields[11]) + Number(fields[12])) * 10
}
