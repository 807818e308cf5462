// Gives a fresh clone the packages that it needs to run.
import { buildSqlite, installPackages } from './packages.js'

installPackages()
buildSqlite()
