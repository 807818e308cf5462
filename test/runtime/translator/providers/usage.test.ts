import { expect, it } from 'vitest'
import { catalogProject, numbered } from '../../../support/catalogs.js'
import { httpServer } from '../../../support/http-server.js'

it('the summary counts the characters that DeepL billed', async () => {
  const { project } = await catalogProject(numbered(10), { settings: { model: 'deepl' } })
  const { url } = await httpServer(({ json }) => ({
    body: { translations: json.text.map((text: string) => ({ text: `Zu ${text}`, billed_characters: 150 })) },
  }))
  Object.assign(project.env, { DEEPL_AUTH_KEY: 'a-key', DEEPL_SERVER_URL: url })

  expect((await project.run('translate')).stdout).toContain('2 requests, 1,500 characters billed.')
})
