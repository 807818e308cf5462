import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { Project } from '../support/project.js'
import { narrate, SENTENCES, writeAudio } from '../support/speech.js'

it('turns audio piped into `record` into German subtitles, with the embedded models and no key', async () => {
  const project = new Project()
  writeAudio(project.path('speech.wav'), narrate([SENTENCES[7]!, SENTENCES[15]!]).samples)
  await project.run('sessions', 'create', 'talk', 'auto_translate=true', 'translation_language=de', 'local_only=true')

  const recording = project.run('record', '--stdin', '--session', 'talk')
  recording.stdin.end(readFileSync(project.path('speech.wav')))
  const { exitCode, stderr } = await recording
  expect(exitCode, stderr).toBe(0)

  const exported = await project.run('sessions', 'export', 'talk', '--language', 'de', '--output', 'talk.de.srt')
  expect(exported.exitCode, stderr + exported.stderr).toBe(0)
  expect(project.read('talk.de.srt')).toMatch(/^1\n00:00:0\d,\d{3} --> 00:00:0\d,\d{3}\n.*Zug.*Dank.*Nacht/s)
  expect((await project.json('sessions', 'show', 'talk')).jobs).toMatchObject([{ status: 'completed', model: 'local' }])
}, 600_000)
