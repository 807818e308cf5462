// .NET's composite formats, such as {0,-8:N2}.
import { braceSyntax } from './shared/braces.js'

export const dotnet = braceSyntax(String.raw`(?<name>\d{1,6}) {0,9}(?:, {0,9}-?\d{1,6} {0,9})?(?::[^{}]{0,200})?`)
