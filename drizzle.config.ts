import { defineConfig } from 'drizzle-kit'

export default defineConfig({ dialect: 'sqlite', schema: './src/runtime/**/*tables.ts', out: './migrations' })
