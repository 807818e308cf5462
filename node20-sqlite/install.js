// npm runs this as it installs Dragoman. pnpm does not, and leaves it to the first command that needs SQLite.
import { findDriver, installDriver, isNode20 } from './index.js'

if (isNode20 && !findDriver()) installDriver(process.env)
