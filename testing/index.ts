// `dragoman/testing`: the tests that every built-in format and syntax passes, for the authors of others.
export * from './contract.js'
export { Host, type HostOptions, shout, shoutMissing, type Translator } from './host.js'
export * from './syntax-contract.js'
