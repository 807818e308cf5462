import { execa } from 'execa'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { php } from '../../../../src/plugins/formats/php/index.js'
import { anyText } from '../../../../testing/damage.js'
import { Project } from '../../../support/project.js'
import { formatContract } from '../contract.js'
import { Host } from '../host.js'

const host = () => new Host({ format: php, path: 'app.php' })

const ARRAY = String.raw`<?php

declare(strict_types=1);

return array(
    // A greeting
    'hello' => 'It\'s :name\\',
    "escapes" => "Tab\there \xc3\xa9 \u{142} \$5 \d", # All kinds
    'joined' => ('One ' .
        "long line"),
    'page' => <<<TEXT
        First line
        second line
        TEXT,
    'days' => ['Monday', 'Tuesday'],
    404 => ['title' => 'Not found', 'retries' => 3, 'none' => []],
    'line' => 'End' . PHP_EOL,
);
`
const ASSIGNED = `<?php\ndefined('APP') or exit;\n\n$lang['open'] = 'Open it'; // A verb\n$lang['menu']['shut'] = "Shut it";\n`

formatContract('PHP', {
  format: php,
  path: 'app.php',
  build: (messages) =>
    `<?php\n\nreturn [\n${messages.map(({ key, text }) => `    '${key}' => '${text}',\n`).join('')}];\n`,
  samples: {
    new: { source: ARRAY },
    begun: { source: ARRAY, target: "<?php return ['days' => [], 'hello' => \"Witaj :name\"] ?>" },
    'a tag alone': { source: ARRAY, target: '<?php\n' },
    assigned: { source: ASSIGNED, target: "<?php\n$lang['open'] = 'Otwórz';\n" },
  },
  malformed: {
    'a missing comma': { text: "<?php\nreturn [\n'a' => 'b' 'c' => 'd'];", line: 3 },
    'no array': { text: '<?php echo 1;', line: 1 },
  },
  nested: (depth) => `<?php return ${"['a' => ".repeat(depth)}'Deep'${']'.repeat(depth)};`,
})

async function valuesIn(text: string) {
  const cwd = new Project({ 'app.php': text }).root
  await execa('php', ['-l', 'app.php'], { cwd })

  return JSON.parse((await execa('php', ['-r', 'echo json_encode(require "app.php");'], { cwd })).stdout)
}

describe('PHP', () => {
  it('reads each string as PHP does, and copies other values', async () => {
    const { units } = host().read(ARRAY)
    const texts = Object.fromEntries(units.map(({ key, forms }) => [key, forms[0]!.text]))
    const { hello, escapes, joined, page } = await valuesIn(ARRAY)

    expect(texts).toMatchObject({ hello, escapes, joined, page, 'days.1': 'Tuesday', '404.title': 'Not found' })
    expect(units.filter(({ verbatim }) => verbatim).map(({ key }) => key)).toEqual(['404.retries', '404.none', 'line'])
    expect(units.slice(0, 2).map(({ note }) => note)).toEqual(['A greeting', 'All kinds'])
  })

  it('writes any text so that PHP reads it as that text, in either quotes', async () => {
    const texts = [...fc.sample(anyText, { seed: 1, numRuns: 300 }), '{$a} $b \\', "\\' ?> \\u{41}"]
    const source = `<?php return [${texts.map((_, at) => (at % 2 ? "'a'" : '"a"')).join(', ')}];`

    expect(await valuesIn(host().write(source, undefined, ({ key }) => [texts[Number(key)]!])!)).toEqual(texts)
  })

  it('adds an assignment after the one that it follows', () => {
    expect(host().write(ASSIGNED, "<?php\n$lang['open'] = 'Otwórz';\n?>")).toBe(
      `<?php\n$lang['open'] = 'Otwórz';\n$lang['menu']['shut'] = "SHUT IT";\n?>`,
    )
  })

  it('finds an array that is assigned or merged', () => {
    for (const code of ["$a = ['k' => 'Kite']; return $a;", "$lang = array_merge($lang, ['k' => 'Kite']);"])
      expect(host().write(`<?php ${code}`, undefined)).toBe(`<?php ${code.replace('Kite', 'KITE')}`)
  })

  it('copies no code into a file that lacks the class which it needs', () => {
    const source = "<?php use App\\Size; return [Size::BIG => 'Big', 'max' => Size::MAX, 'a' => 'Add'];"

    expect(host().write(source, "<?php return ['b' => 'Be'];")).toBe("<?php return ['a' => 'ADD', 'b' => 'Be'];")
  })
})
