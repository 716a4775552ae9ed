export { attentionText, type KindCount, type ListedItem } from './list.js'
export { attentionModule } from './module.js'
