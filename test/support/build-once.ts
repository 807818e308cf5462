import { execa } from 'execa'

/** Tests run the built command, as users do. */
export async function setup() {
  await execa('npm', ['run', 'build'])
}
