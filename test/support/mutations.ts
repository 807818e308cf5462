export * from '../../testing/mutations.js'
