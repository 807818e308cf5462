// A thread that turns the published weights into ONNX graphs.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { workerData } from 'node:worker_threads'
import { type Conversion, FILES } from './files.js'
import { buildGraphs } from './graphs.js'
import { WeightConverter } from './weights.js'

const { modelDirectory, outputDirectory, shape } = workerData as Conversion

const weights = new WeightConverter(join(modelDirectory, FILES.safetensors), join(outputDirectory, FILES.weights))
const { encoder, decoder } = buildGraphs(weights, shape)
weights.close()

writeFileSync(join(outputDirectory, FILES.encoder), encoder, { flush: true })
writeFileSync(join(outputDirectory, FILES.decoder), decoder, { flush: true })
