import { byId, ifFewer, nextChunkSize, type Scope, Shortlist, unique } from '../core/index.js'
import { indexedMatches, NEWEST } from './matches.js'
import { audiencesOf, type Message } from './messages.js'
import { TopicScan } from './topic-scan.js'
import { topics } from './topics.js'
import { totals } from './totals.js'

const FIRST_SCAN = 50

/**
 * Finds the Creatives on which a message for the caller holds the words. For a rare word, the text
 * index soon has given them all. For a common one, a few messages of each Creative are enough.
 */
export class Discussions {
  private readonly found = new Set<number>()
  private readonly withMessages = new Shortlist([(most) => this.fewWithMessages(most)])
  private floor = NEWEST
  private walked = 0

  constructor(
    private readonly scope: Scope,
    private readonly words: readonly string[],
  ) {}

  /** The next `limit` Creatives above an id that might be among them, in order. Ids may repeat. */
  async candidates(after: number, limit: number): Promise<number[]> {
    const { walked } = this
    await this.askIndex(limit)
    const all =
      this.floor === 0 ? [...this.found] : walked > 0 && (await this.withMessages.after(walked))
    if (all)
      return all
        .filter((id) => id > after)
        .sort((a, b) => a - b)
        .slice(0, limit)

    const rows = await topics.find(this.scope.tx, { index: 'creative', gt: [after], limit })
    return rows.map((topic) => topic.creative_id)
  }

  /** Which of these Creatives are among them. */
  async among(creativeIds: readonly number[]): Promise<number[]> {
    const unknown = this.floor === 0 ? [] : creativeIds.filter((id) => !this.found.has(id))
    const homes = byId(await topics.find(this.scope.tx, { index: 'creative', equal: [unknown] }))
    const homeOf = (topicId: number) => homes.get(topicId)?.creative_id ?? 0
    const scan = await TopicScan.of(this.scope, [...homes.keys()], this.words)

    for (let size = FIRST_SCAN; this.floor > 0 && !scan.isDone; size = nextChunkSize(size)) {
      const { found } = await scan.read(this.floor, size)
      for (const message of found) this.found.add(homeOf(message.topic_id))
      scan.drop((topicId) => this.found.has(homeOf(topicId)))
      if (!scan.isDone) await this.askIndex(size)
    }
    return creativeIds.filter((id) => this.found.has(id))
  }

  private async askIndex(limit: number): Promise<void> {
    if (this.floor === 0) return
    const { found, floor } = await indexedMatches(this.scope, this.words, this.floor, limit)
    for (const id of await this.homesOf(found)) this.found.add(id)
    this.floor = floor
    this.walked += limit
  }

  private async fewWithMessages(limit: number): Promise<number[] | undefined> {
    const equal = [audiencesOf(this.scope.actor, false)]
    const rows = await totals.find(this.scope.tx, { index: 'activity', equal, limit })
    return ifFewer(rows, limit) && this.homesOf(rows)
  }

  private async homesOf(rows: readonly Pick<Message, 'topic_id'>[]): Promise<number[]> {
    const homes = await topics.get(this.scope.tx, unique(rows.map((row) => row.topic_id)))
    return unique(homes.map((topic) => topic.creative_id))
  }
}
