export * from '../../../testing/host.js'
