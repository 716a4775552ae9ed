import './base.css'
import { render } from 'preact'
import { App } from './shell/app.js'
import { guardGestures } from './shell/gestures.js'

guardGestures()
render(<App />, document.getElementById('app') ?? document.body)
