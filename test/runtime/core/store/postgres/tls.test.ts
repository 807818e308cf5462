import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { execaSync } from 'execa'
import { expect, it, onTestFinished } from 'vitest'
import { startCluster } from '../../../../support/postgres.js'
import { Project, temporaryFolder } from '../../../../support/project.js'

it('names sslrootcert for a private certificate, and connects with it', async () => {
  const folder = temporaryFolder()
  const [certificate, key] = [join(folder, 'server.crt'), join(folder, 'server.key')]
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=database'
  execaSync('openssl', [...request.split(' '), '-out', certificate, '-keyout', key])
  chmodSync(key, 0o600)
  if (process.getuid?.() === 0) execaSync('chown', ['-R', 'nobody', folder])

  const cluster = await startCluster({ fsync: 'off', ssl: 'on', ssl_cert_file: certificate, ssl_key_file: key })
  onTestFinished(() => cluster.remove())
  const listRuns = (query: string) =>
    new Project({}, { DRAGOMAN_DATABASE_URL: `${cluster.urlOf('postgres')}?${query}` }).run('runs', 'list')

  const { stderr } = await listRuns('sslmode=require')
  expect(stderr).toMatch(/certificate .* is not trusted.*sslrootcert/s)
  expect(stderr).not.toMatch(/warning/i)

  expect(await listRuns(`sslmode=require&sslrootcert=${certificate}`)).toMatchObject({ exitCode: 0, stderr: '' })
  expect(await listRuns('sslmode=no-verify')).toMatchObject({ exitCode: 0, stderr: '' })
  expect(await listRuns(`sslmode=verify-full&sslrootcert=${certificate}`)).toMatchObject({ exitCode: 2 })
})
