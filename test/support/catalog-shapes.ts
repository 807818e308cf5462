// A catalog of plain strings in each format that has keys.

export interface Shape {
  /** The source is `en/` and this. */
  file: string
  head?: string
  entry(key: string, text: string): string
  /** Between two entries. */
  glue?: string
  tail?: string
}

const JSON_OBJECT = {
  head: '{\n',
  entry: (key: string, text: string) => `  "${key}": "${text}"`,
  glue: ',\n',
  tail: '\n}\n',
}

export const SHAPES = {
  json: { file: 'app.json', ...JSON_OBJECT },
  arb: { file: 'app.arb', ...JSON_OBJECT },
  yaml: { file: 'app.yml', head: 'en:\n', entry: (key, text) => `  ${key}: ${text}\n` },
  gettext: {
    file: 'app.pot',
    entry: (key, text) => `#: views/${key}.py:1\nmsgid "${text}"\nmsgstr ""\n`,
    glue: '\n',
  },
  android: {
    file: 'strings.xml',
    head: '<resources>\n',
    entry: (key, text) => `    <string name="${key}">${text}</string>\n`,
    tail: '</resources>\n',
  },
  strings: { file: 'app.strings', entry: (key, text) => `"${key}" = "${text}";\n` },
  xcstrings: {
    file: 'app.xcstrings',
    head: '{\n  "sourceLanguage" : "en",\n  "strings" : {\n',
    entry: (key, text) =>
      `    "${key}" : {\n      "localizations" : {\n        "en" : {\n          "stringUnit" : {\n` +
      `            "state" : "translated",\n            "value" : "${text}"\n          }\n        }\n      }\n    }`,
    glue: ',\n',
    tail: '\n  },\n  "version" : "1.0"\n}\n',
  },
  properties: { file: 'app.properties', entry: (key, text) => `${key} = ${text}\n` },
  xliff: {
    file: 'app.xlf',
    head: '<xliff version="1.2">\n  <file source-language="en" original="app">\n    <body>\n',
    entry: (key, text) => `      <trans-unit id="${key}">\n        <source>${text}</source>\n      </trans-unit>\n`,
    tail: '    </body>\n  </file>\n</xliff>\n',
  },
  fluent: { file: 'app.ftl', entry: (key, text) => `${key} = ${text}\n` },
  toml: { file: 'app.toml', entry: (key, text) => `[${key}]\nother = "${text}"\n\n` },
  php: {
    file: 'app.php',
    head: '<?php\nreturn [\n',
    entry: (key, text) => `    '${key}' => '${text}',\n`,
    tail: '];\n',
  },
  javascript: {
    file: 'app.js',
    head: 'export default {\n',
    entry: (key, text) => `  ${key}: '${text}',\n`,
    tail: '}\n',
  },
  qt: {
    file: 'app.ts',
    head: '<TS version="2.1" language="en">\n<context>\n    <name>App</name>\n',
    entry: (key, text) =>
      `    <message>\n        <location filename="${key}.cpp" line="1"/>\n        <source>${text}</source>\n` +
      '        <translation type="unfinished"></translation>\n    </message>\n',
    tail: '</context>\n</TS>\n',
  },
  resx: {
    file: 'app.resx',
    head: '<root>\n',
    entry: (key, text) => `  <data name="${key}" xml:space="preserve">\n    <value>${text}</value>\n  </data>\n`,
    tail: '</root>\n',
  },
} satisfies Record<string, Shape>

export type FormatName = keyof typeof SHAPES

export function catalogOf({ head = '', entry, glue = '', tail = '' }: Shape, texts: readonly string[]): string {
  return head + texts.map((text, index) => entry(`key${index}`, text)).join(glue) + tail
}
