// `dragoman/testing`: the tests that every built-in format passes, for the authors of others.
export * from './contract.js'
export { Host, type HostOptions, shout, shoutMissing, type Translator } from './host.js'
