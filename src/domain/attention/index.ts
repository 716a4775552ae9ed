export { attentionModule } from './module.js'
