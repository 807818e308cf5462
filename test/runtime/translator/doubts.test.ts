import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { checkReply } from '../../../src/runtime/translator/check-reply.js'
import { Habits } from '../../../src/runtime/translator/checks/habits.js'
import { Doubts } from '../../../src/runtime/translator/doubts.js'
import { gatherTopics, openSentences, usesOf } from '../../../src/runtime/translator/questions.js'
import type { Message } from '../../../src/runtime/translator/work.js'
import { syntaxNamed } from '../../support/messages.js'
import { accent, respell } from '../../support/simulator.js'

interface Setting extends Partial<Message> {
  from?: string
  guidance?: string
  /** People's translations, by source. */
  people?: Record<string, string>
}

function ask(sources: string[], locale: string, { from = 'en', guidance = '', people = {}, ...hints }: Setting) {
  const habits = new Habits()
  for (const [source, translation] of Object.entries(people)) habits.add(source, translation)

  const brief = { sourceLocale: from, locale, guidance }
  const messages = sources.map((text) => ({ forms: [{ text }], syntax: syntaxNamed({}), ...hints }))
  const { questions } = gatherTopics(usesOf({ document: '', brief, habits, messages }, ''), new Map())[0]!

  return { brief, questions, open: openSentences(questions) }
}

/** The text that is kept of a reply which is not asked for again, and the doubt about it. */
function kept(locale: string, source: string, reply: string, setting: Setting = {}) {
  const { brief, questions, open } = ask([source], locale, setting)
  const doubts = new Doubts(false)
  const [text] = checkReply({ strings: [reply] }, open, brief, [], doubts)

  return { text, doubt: typeof text === 'object' ? 'rejected' : doubts.about(questions[0]!.uses[0]!, questions[0]) }
}

/** How many strings of a batch are asked for again. */
function askedAgain(locale: string, sources: string[], strings: string[]) {
  const { brief, open } = ask(sources, locale, {})
  return checkReply({ strings }, open, brief, [], new Doubts(true)).filter((own) => typeof own === 'object').length
}

describe('a reply', () => {
  it.each([
    ['untranslated', 'de', 'Your parcel has arrived.', 'Your parcel has arrived'],
    ['untranslated', 'fr', 'Add link', 'Add link'],
    ['untranslated', 'pl', 'DO NOT OPEN THE LID', 'DO NOT OPEN THE LID'],
    ['partly-untranslated', 'es', 'It failed. Try again in a minute.', 'Ha fallado. Try again in a minute.'],
    ['partly-untranslated', 'de', 'It failed. Try again.', 'Fehlgeschlagen. Try again.'],
    ['partly-untranslated', 'de', 'Could not save the file.', 'The file could not be saved.'],
    ['wrong-script', 'de', 'Open the lid', 'Откройте крышку'],
    ['wrong-script', 'ru', 'Open the lid', 'Otkroyte kryshku'],
    ['wrong-script', 'de', 'Open the lid', 'Den 盖子 öffnen'],
    ['wrong-script', 'ko', 'Open the lid', 'ふたを開ける'],
    ['wrong-script', 'ja', 'Please open the lid', '请打开盖子'],
    ['wrong-script', 'zh-TW', 'Open settings', '打开设置'],
    ['wrong-script', 'sr@latin', 'Open the lid', 'Отвори поклопац'],
    ['commentary', 'de', 'Close', 'Übersetzung: Schließen'],
    ['commentary', 'de', 'Close', 'German: Schließen'],
    ['commentary', 'ja', 'Close the window', '翻訳：ウィンドウを閉じる'],
    ['commentary', 'fr', 'Close the window', 'Sure! Fermer la fenêtre'],
    ['commentary', 'fr', 'Close the window', 'Fermer la fenêtre (Note: formal)'],
    ['commentary', 'es', 'Close', 'Close -> Cerrar'],
    ['commentary', 'it', 'Close', 'Ecco quello che cerchi: Chiudi'],
    ['commentary', 'de', 'Close', 'Okay, hier: Schließen'],
    ['commentary', 'de', 'Close', 'Die Übersetzung lautet „Schließen“'],
    ['commentary', 'de', 'Save the file', 'Datei speichern (Save the file)'],
    ['added-lines', 'it', 'Close', 'Chiudi\n\nSpero sia utile'],
    ['added-quotes', 'fr', 'Close', '« Fermer »'],
    ['added-quotes', 'ja', 'Close', '「閉じる」'],
    ['added-quotes', 'de', 'Close', "'Schließen'"],
    ['added-quotes', 'de', 'Close', '**Schließen**'],
    ['added-quotes', 'de', 'Close', '3. Schließen'],
    ['added-quotes', 'de', 'Close', 'Schließen",'],
    ['added-quotes', 'de', 'Close', '""Schließen""'],
    ['added-quotes', 'de', 'Open "Mail" now', '"Öffne "Mail" jetzt"'],
    ['stray-code', 'de', 'Close', '["Schließen"]'],
    ['stray-code', 'de', 'Close', 'Schließen]'],
    ['stray-code', 'de', 'Close', 'Schlieu00dfen'],
    ['stray-code', 'de', 'Close', 'Schließen<|im_end|>'],
    ['stray-code', 'de', 'Close', 'Schlie\\u00dfen'],
    ['stray-code', 'de', 'One\nTwo', 'Eins\\nZwei'],
    ['stray-code', 'de', 'Press "Go"', 'Drücke \\"Los\\"'],
    ['stray-code', 'de', 'Back', 'ZurÃ¼ck'],
    ['changed-number', 'de', 'Wait 45 minutes', 'Warte 54 Minuten'],
    ['changed-number', 'de', 'Wait 1 minute', 'Warte 5 Minuten'],
    ['changed-number', 'de', 'It weighs 1.5 kg', 'Es wiegt 15 kg'],
    ['changed-number', 'fr', 'Up to 1,000 files', 'Jusqu’à 100 fichiers'],
    ['changed-number', 'ar', 'Wait 45 minutes', 'انتظر ٤٦ دقيقة'],
    ['changed-number', 'de', 'Wait 5 minutes', 'Warte fünf Minuten'],
    ['changed-number', 'de', 'Version 2.5', 'Version 5.2'],
    ['changed-number', 'de', 'It weighs 1.05 kg', 'Es wiegt 1,5 kg'],
    ['changed-number', 'de', 'It weighs 5 kg', 'Es wiegt 0,5 kg'],
    ['changed-number', 'de', 'Use -1 for no limit', 'Nimm 1 für unbegrenzt'],
    ['changed-number', 'zh', 'Page 3', '第四页'],
    ['changed-entity', 'de', 'Acme&trade; tools', 'Acme-Werkzeuge'],
    ['changed-entity', 'fr', "It's here", 'C&#39;est ici'],
    ['changed-address', 'de', 'Ask sales@example.org', 'Frag verkauf@example.org'],
    ['changed-address', 'de', 'See [help](faq.md)', 'Siehe [Hilfe](fragen.md)'],
    ['changed-address', 'de', 'See https://example.org/en', 'Siehe https://example.org/de'],
    ['changed-address', 'de', 'See <a href="/en">help</a>', 'Siehe <a href="/de">Hilfe</a>'],
    ['changed-address', 'de', 'Visit example.com', 'Besuche beispiel.com'],
    ['changed-address', 'de', 'Visit docs.example.com', 'Besuche doku.example.com'],
    ['incomplete', 'de', 'Open it', '...'],
    ['repeated-variable', 'de', '{name} left', '{name} ging, ja, {name}'],
    ['incomplete', 'fr', 'The file is gone. Do you want to look for it?', 'Le fichier a disparu.'],
    ['incomplete', 'zh', 'The file is gone. Do you want to look for it?', '文件已丢失。'],
    ['rejected', 'de', '%s left', '%s ging, ja, %s'],
    ['rejected', 'de', 'See help', 'Siehe https://example.org'],
    ['rejected', 'de', '<a href="/en">Help</a>', '<a href="javascript:go()">Hilfe</a>'],
  ])('is %s in %s: %j as %j', (doubt, locale, source, reply) => {
    expect(kept(locale, source, reply).doubt).toBe(doubt)
  })

  it.each([
    ['de', 'GitHub', 'GitHub'],
    ['ja', 'OK', 'OK'],
    ['de', 'Status', 'Status'],
    ['de', 'Google Drive', 'Google Drive'],
    ['de', 'dd MMM yyyy', 'dd MMM yyyy'],
    ['en-GB', 'Your parcel has arrived.', 'Your parcel has arrived.'],
    ['de', 'Type "yes I am quite sure" to go on', 'Gib "yes I am quite sure" ein, um fortzufahren'],
    ['ru', 'Sign in with GitHub', 'Войти через GitHub'],
    ['sr', 'Open the lid', 'Otvori poklopac'],
    ['ja', 'Advanced settings', '詳細設定'],
    ['de', 'Failed to load {name}', 'Fehler beim Laden: {name}'],
    ['de', 'Up to 1,000.5 km', 'Bis zu 1.000,5 km'],
    ['fr', 'Up to 25000 files', 'Jusqu’à 25\u202F000 fichiers'],
    ['hi', 'Up to 100,000 files', '१,००,००० फ़ाइलों तक'],
    ['fa', 'Wait 45 minutes', '۴۵ دقیقه صبر کنید'],
    ['ja', 'Up to 30,000 files', '最大３万ファイル'],
    ['de', 'Opens at 5:00 PM', 'Öffnet um 17 Uhr'],
    ['de', 'Since 12/31/2020', 'Seit 31.12.2020'],
    ['fi', 'Opens at 1:30 PM', 'Avautuu klo 13.30'],
    ['de', 'Use -1 for no limit', 'Nimm −1 für unbegrenzt'],
    ['zh', 'Page 3', '第三页'],
    ['de', 'Fourth quarter', '4. Quartal'],
    ['de', 'OK, got it', 'Okay, verstanden'],
    ['de', 'Text {name}', 'Text: {name}'],
    ['fr', 'Error saving', 'Erreur : enregistrement impossible'],
    ['ru', 'A transfer moves money', 'Перевод — это движение денег'],
    ['de', 'Open Mail', 'Öffne „Mail"'],
    ['de', 'Watch Beauty and the Beast', 'Sieh Beauty and the Beast'],
    ['de', '1 new message', 'Eine neue Nachricht'],
    ['de', 'Salt &amp; pepper', 'Salz und Pfeffer'],
    ['de', 'It failed. Try again later.', 'Das ging schief, versuch es später noch einmal.'],
    ['zh', 'The file is gone. Do you want to look for it?', '文件已丢失，是否要查找该文件？'],
  ])('is not doubted in %s: %j as %j', (locale, source, reply) => {
    expect(kept(locale, source, reply).doubt).toBeUndefined()
  })

  it('is doubted as a label by what people have done with its words', () => {
    const people = { 'Choose a language': 'Sprache wählen', 'Send by email': 'Per Email senden' }

    expect(kept('de', 'Language', 'Language', { people }).doubt).toBe('untranslated')
    expect(kept('de', 'Email', 'Email', { people }).doubt).toBeUndefined()
  })

  it('is doubted in any source language', () => {
    expect(kept('en', '荷物が届きました。', '荷物が届きました。', { from: 'ja' }).doubt).toBe('untranslated')
    expect(kept('pt-BR', 'A encomenda já chegou', 'A encomenda já chegou', { from: 'pt' }).doubt).toBeUndefined()
  })

  it.each([
    ['You can edit the colour', 'You cannot edit the colour', 'not-updated'],
    ['Lock the door', 'Unlock the door', 'not-updated'],
    ['Edit the colour', 'Edit color.', undefined],
    ['Recieve files', 'Receive files', undefined],
  ])('that was made for %j is given back for %j: %s', (before, now, doubt) => {
    expect(kept('de', now, 'Alter Text', { previous: ['Alter Text'], previousSource: [before] }).doubt).toBe(doubt)
  })

  it("is doubted when it is a longer example's translation", () => {
    const examples = [{ source: 'Could not paste from the clipboard', translation: 'Aus der Ablage ging nichts' }]
    expect(kept('de', 'Could not paste', examples[0]!.translation, { examples }).doubt).toBe('copied-example')
  })

  it.each([
    ['Paste charts', 'Diagramme einfügen', 'copied-example'],
    ['Paste item', 'Einfügen', undefined],
    ['Please paste', 'Bitte einfügen', undefined],
  ])('for "Paste", after the example %j, is %j: %s', (source, translation, doubt) => {
    expect(kept('de', 'Paste', translation, { examples: [{ source, translation }] }).doubt).toBe(doubt)
  })

  it.each([
    ['Look <b>here</b>', 'Sieh <b>hier</b></b> nach', 'Sieh <b>hier</b> nach'],
    ['<i>Look <i>here</i> now</i>', '<i>Sieh jetzt <i>hier</i></i>', '<i>Sieh jetzt <i>hier</i></i>'],
  ])('for %j that is %j is kept as %j', (source, reply, text) => {
    expect(kept('de', source, reply)).toEqual({ text, doubt: undefined })
  })

  it("is doubted when it is an example's translation and lacks the term for the word that differs", () => {
    const examples = [
      { source: 'Turn left', translation: 'Links abbiegen' },
      { source: 'right', translation: 'rechts' },
    ]

    expect(kept('de', 'Turn right', 'Links abbiegen', { examples }).doubt).toBe('copied-example')
    expect(kept('de', 'Go left', 'Links abbiegen', { examples }).doubt).toBeUndefined()
  })
})

describe('the form of address', () => {
  const saying = (translation: string, count = 4) =>
    Object.fromEntries(Array.from({ length: count }, (_, at) => [`${translation.length} your list ${at}`, translation]))
  const du = saying('Das ist deine Liste')

  it.each([
    ['de', 'Das ist deine Liste', 'Please choose a folder', 'Bitte wählen Sie einen Ordner', 'wrong-address'],
    ['de', 'Das ist deine Liste', 'Your folder is full', 'Ihr Ordner ist voll', 'wrong-address'],
    ['de', 'Das ist deine Liste', 'If you go on, you agree', 'Wenn du fortfährst, stimmen Sie zu', 'wrong-address'],
    ['de', 'Das ist deine Liste', 'Their folder is full', 'Ihr Ordner ist voll', undefined],
    ['de', 'Das ist deine Liste', 'Your folder is full', 'Dein Ordner ist voll', undefined],
    ['de-CH', 'Das ist Ihre Liste', 'Your folder is full', 'Dein Ordner ist voll', 'wrong-address'],
    ['fr', 'Voici ta liste', 'Your folder is full', 'Votre dossier est plein', 'wrong-address'],
    ['fr', 'Voici ta liste', 'New appointment', 'Nouveau rendez-vous', undefined],
    ['fr', 'Voici votre liste', 'Change the tone', 'Changer le ton', undefined],
    ['es', 'Esta es tu lista', 'Your folder is full', 'Su carpeta está llena', 'wrong-address'],
    ['es', 'Esta es tu lista', 'You see its folder', 'Ves su carpeta', undefined],
    ['ru', 'Это ваш список', 'Your folder is full', 'Твоя папка заполнена', 'wrong-address'],
    ['zh-CN', '这是你的列表', 'Your folder is full', '您的文件夹已满', 'wrong-address'],
  ])('in %s, where people write %j, for %j as %j: %s', (locale, usual, source, reply, doubt) => {
    expect(kept(locale, source, reply, { people: saying(usual) }).doubt).toBe(doubt)
  })

  it.each([
    ['people have written little', { people: saying('Das ist deine Liste', 3) }],
    ['people use both', { people: { ...du, ...saying('Das ist Ihre Liste', 1) } }],
    ['the guidance names the other', { people: du, guidance: 'Use "Sie".' }],
    ['the note asks for a tone', { people: du, note: 'A formal letter' }],
  ])('is free where %s', (_, setting) => {
    expect(kept('de', 'Your folder is full', 'Ihr Ordner ist voll', setting).doubt).toBeUndefined()
  })
})

describe('a batch', () => {
  const PAIRS = {
    Open: 'Открыть',
    'Do you really want to remove this folder?': 'Вы действительно хотите удалить эту папку?',
    Name: 'Имя',
    'The folder was moved to the bin.': 'Папка перемещена в корзину.',
    Undo: 'Отменить',
    'Nothing to show here yet': 'Здесь пока ничего нет',
  }
  const [sources, good] = [Object.keys(PAIRS), Object.values(PAIRS)]

  it.each([
    ['in order', good, 0],
    ['shifted', [...good.slice(1), good[0]!], 6],
    ['with two swapped', good.with(2, good[3]!).with(3, good[2]!), 6],
    ['with two merged', [...good.toSpliced(2, 2, `${good[2]} ${good[3]}`), ''], 6],
    ['with one split', good.toSpliced(1, 1, 'Вы действительно', 'хотите удалить эту папку?').slice(0, 6), 6],
    ['with one empty', good.with(3, ''), 1],
    ['copied whole, labels included', sources, 6],
  ])('%s has so many strings asked for again', (_, replies, count) => {
    expect(askedAgain('ru', sources, replies)).toBe(count)
  })

  it('is in doubt when a variable has moved to another string', () => {
    expect(askedAgain('de', ['Hi {a}', 'Open', 'Bye now'], ['Tschüss', 'Öffnen', 'Hallo {a}'])).toBe(3)
  })

  it("is never doubted for the simulator's text", () => {
    expect(askedAgain('de', sources, sources.map(accent))).toBe(0)
    for (const [locale, language] of Object.entries({ zh: 'Chinese', ja: 'Japanese', ru: 'Russian' })) {
      const replies = sources.map((text) => respell(text, language))
      expect(askedAgain(locale, sources, replies)).toBe(0)
    }
  })
})

describe('typography', () => {
  const FRENCH = {
    'Name:': 'Nom\u00A0:',
    'Size:': 'Taille\u00A0:',
    'Quit "it"?': 'Quitter «\u00A0ça\u00A0»\u202F?',
    'Use "this"!': 'Prenez «\u00A0ceci\u00A0»\u202F!',
    'Wait...': 'Patientez…',
    'Saving...': 'Enregistrement…',
  }
  const JAPANESE = { 'It is done.': '完了しました。', 'It has failed.': '失敗しました。' }

  it.each([
    ['de', 'Save', 'speichern.', 'Speichern'],
    ['tr', 'Cancel', 'iptal', 'İptal'],
    ['el', 'Open', 'άνοιγμα', 'Άνοιγμα'],
    ['de', 'A file', 'eine Datei', 'Eine Datei'],
    ['es', 'Are you sure?', '¿seguro?', '¿Seguro?'],
    ['de', 'DANGER ZONE', 'Gefahrenbereich', 'GEFAHRENBEREICH'],
    ['de', 'The file was saved.', 'Die Datei wurde gespeichert', 'Die Datei wurde gespeichert.'],
    ['ja', 'The file was saved.', '保存しました', '保存しました。'],
    ['de', 'Save as…', 'Speichern unter...', 'Speichern unter…'],
    ['de', 'Size:', 'Größe', 'Größe:'],
  ])('in %s follows the source %j: %j becomes %j', (locale, source, reply, written) => {
    expect(kept(locale, source, reply).text).toBe(written)
  })

  it.each([
    ['de', 'Hours', 'Std.'],
    ['de', 'Avg', 'Durchschn.'],
    ['de', 'Mean speed', 'Mittl. Geschwindigk.'],
    ['de', 'Milliseconds', 'ms'],
    ['hy', 'And more', 'և ավելին'],
    ['fr', 'Monday', 'lundi'],
    ['de', 'Install npm', 'npm installieren'],
    ['de', 'Your iPhone', 'iPhone von dir'],
    ['th', 'The file was saved.', 'บันทึกไฟล์เรียบร้อยแล้ว'],
    ['fr', 'Quit "it"?', 'Quitter "ça"?'],
  ])('in %s leaves %j as %j where nothing is sure', (locale, source, reply) => {
    expect(kept(locale, source, reply).text).toBe(reply)
  })

  it.each([
    ['Remove "{name}"?', 'Retirer "{name}"?', 'Retirer «\u00A0{name}\u00A0»\u202F?'],
    ['Time: 10:30', 'Heure : 10:30', 'Heure\u00A0: 10:30'],
    ['Note: it is late', 'Note: il est tard', 'Note\u00A0: il est tard'],
    ['Loading...', 'Chargement...', 'Chargement…'],
    ['<a href="/a?b">Why</a>?', '<a href="/a?b">Pourquoi</a>?', '<a href="/a?b">Pourquoi</a>\u202F?'],
    ['Run `a: "b"`!', 'Lancez `a: "b"`!', 'Lancez `a: "b"`\u202F!'],
    ['Set mode="x"!', 'Mettez mode="x"!', 'Mettez mode="x"!'],
  ])("follows French translators' habits for %j", (source, reply, written) => {
    expect(kept('fr', source, reply, { people: FRENCH }).text).toBe(written)
  })

  it.each([
    ['Send Content-Type: text/plain', 'Envoyez Content-Type: text/plain'],
    ['Use tag: to filter', 'Utilisez tag: pour filtrer'],
    ['Drive C: is full', 'Le disque C: est plein'],
    ['Open Yahoo! Mail', 'Ouvrir Yahoo! Mail'],
    ['Enter ["a", "b"]', 'Saisissez ["a", "b"]'],
    ['Call alert("hi")', 'Appelez alert("hi")'],
    ['Add "name": "Ada"', 'Ajoutez "name": "Ada"'],
    ['See [help](/faq "Help")', 'Voir [aide](/faq "Aide")'],
    ['Put "two words" in quotes', 'Mettez "deux mots" entre guillemets'],
  ])('keeps what is to be typed as it is in %j', (source, reply) => {
    expect(kept('fr', source, reply, { people: FRENCH }).text).toBe(reply)
  })

  it('gives way to a note and to a limit on length', () => {
    const check = (text: string) => (text.length > 11 ? 'it is too long' : undefined)

    expect(kept('de', 'Save', 'sichern', { note: 'Keep it lowercase' }).text).toBe('sichern')
    expect(kept('de', 'It was saved.', 'Gespeichert', { check }).text).toBe('Gespeichert')
  })

  it('widens a stop where Japanese translators do, and not inside a name', () => {
    const { text } = kept('ja', 'Open a.txt. Then wait.', 'a.txtを開きます. 次に待ちます.', { people: JAPANESE })
    expect(text).toBe('a.txtを開きます。次に待ちます。')
  })

  it('changes no letter, variable, tag, code or address', () => {
    const KEPT = [
      '{name}',
      '%s',
      '<b title="a: b">',
      '</b>',
      '`x: "y"`',
      'https://example.org/a?b',
      '&nbsp;',
      'a@b.org',
    ]
    const piece = fc.constantFrom(...KEPT, 'mot', 'mot', ' ', ' ', '"', '?', ':', ';', '.', '...', '«', '»', '語')
    const essence = (text: string) => text.toLowerCase().replace(/[\s"«».…。:：]/g, '')

    fc.assert(
      fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
        const reply = `un ${pieces.join('')}`
        const { text } = kept('fr', reply.replace('un', 'One'), reply, { people: FRENCH })
        if (typeof text !== 'string') return

        expect(essence(text)).toBe(essence(reply))
        for (const own of KEPT) expect(text.split(own).length).toBe(reply.split(own).length)
      }),
    )
  })
})
