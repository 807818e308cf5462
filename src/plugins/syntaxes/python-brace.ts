// Python's str.format.
import { braceSyntax } from './shared/braces.js'

const NAME = String.raw`(?<name>(?:[\p{L}\p{N}_]{1,80}(?:\.\w{1,80}|\[[^\]{}]{1,80}\]){0,8})?)`

export const pythonBrace = braceSyntax(String.raw`${NAME}(?:![rsa])?(?::(?:[^{}]|\{\w{0,80}\}){0,80})?`)
