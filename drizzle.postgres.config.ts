import { defineConfig } from 'drizzle-kit'

export default defineConfig({
  dialect: 'postgresql',
  schema: './src/runtime/core/store/postgres/schema.ts',
  out: './migrations/postgres',
})
