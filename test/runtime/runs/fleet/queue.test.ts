import pg from 'pg'
import { expect, it, onTestFinished } from 'vitest'
import { closeBoss, openBoss } from '../../../../src/runtime/runs/fleet/queue.js'
import { query } from '../../../support/postgres.js'
import { Project } from '../../../support/project.js'
import { clusterForFile } from '../../core/store/shared.js'
import { until } from './fleet.js'

const cluster = clusterForFile()

it('opens while another process is creating its schema', async () => {
  const url = await cluster.database()
  const other = new pg.Client(url)
  await other.connect()
  onTestFinished(() => other.end())
  await other.query('begin; create schema dragoman_queue')

  const opening = openBoss(new Project({}, { DRAGOMAN_DATABASE_URL: url }).workspace(), 'client')
  await until(async () => (await query(url, "select from pg_stat_activity where wait_event = 'transactionid'")).length)
  await other.query('commit')

  await closeBoss(await opening)
  expect(await query(url, 'select from dragoman_queue.version')).toHaveLength(1)
})
