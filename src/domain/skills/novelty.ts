import type { SkillSummary } from '../../ports/index.js'
import { pairScorer, plainText, wordScores } from '../core/index.js'
import { DEFAULT_SIMILARITY_THRESHOLD } from './constants.js'

/** Character pairs are noisy on long text, so rare words give a second opinion from this score on. */
const LIKELY_DUPLICATE = 0.3

/** Names of skills, most alike first. */
export interface Neighbours {
  /** Their descriptions share many pairs of characters with the draft's. */
  readonly similar: string[]
  /** Their descriptions share rare words with it, as a rewording does. */
  readonly likely: string[]
}

/** The novelty check: which of the skills a draft with this description may be repeating. */
export function neighboursOf(
  description: string,
  skills: readonly SkillSummary[],
  threshold = DEFAULT_SIMILARITY_THRESHOLD,
): Neighbours {
  const descriptions = skills.map((skill) => skill.description)
  return {
    similar: ranked(skills, descriptions.map(pairScorer(description)), threshold),
    likely: ranked(
      skills,
      wordScores(wordsOf(description), descriptions.map(wordsOf)),
      LIKELY_DUPLICATE,
    ),
  }
}

/** The share of adjacent character pairs that two texts have in common, from 0 to 1. */
export function jaccard2Gram(a: string, b: string): number {
  return pairScorer(a)(b)
}

function ranked(skills: readonly SkillSummary[], scores: number[], least: number): string[] {
  return skills
    .map(({ name }, at) => ({ name, score: scores[at] ?? 0 }))
    .filter(({ score }) => score >= least)
    .sort((a, b) => b.score - a.score)
    .map(({ name }) => name)
}

function wordsOf(text: string): Set<string> {
  return new Set(plainText(text).match(/[\p{L}\p{M}\p{N}]+/gu))
}
