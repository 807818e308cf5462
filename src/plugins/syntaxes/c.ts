// C and Objective-C, as glibc and `msgfmt -c` read them.
import { printfSyntax, WIDTH } from './shared/printf.js'

const FLAGS_AND_WIDTH = `[-+ #0'I]{0,5}${WIDTH}`

export const c = printfSyntax({
  directive: String.raw`${FLAGS_AND_WIDTH}(?<size>hh|ll|[hlLqjzZt])?(?<conversion>[diouxXeEfFgGaAcCsSpnm@]|<PRI\w{1,12}>)`,
  types: {
    integer: 'di<',
    unsigned: 'ouxX',
    float: 'eEfFgGaA',
    character: 'c',
    wideCharacter: 'C',
    string: 's',
    wideString: 'S',
    pointer: 'pn',
    object: '@',
    none: 'm',
  },
  numbering: 'all',
})
