// The small words that decide where a subtitle may break, by language.
import { languageOf } from './locale.js'

export interface FunctionWords {
  /** Articles, prepositions and possessives, which belong to the word after them. */
  leading: ReadonlySet<string>
  /** Postpositions and particles, which belong to the word before them. */
  trailing: ReadonlySet<string>
  /** They begin a clause. */
  conjunctions: ReadonlySet<string>
}

type WordLists = Partial<Record<keyof FunctionWords, string>>

const NORWEGIAN: WordLists = {
  leading: 'en ei et i på til fra av med for om ved under over etter mot uten mellom gjennom hos å',
  conjunctions: 'og men eller at som fordi hvis når mens',
}
const SERBO_CROATIAN: WordLists = {
  leading: `u na o od do za sa s iz po pri prema bez kroz kod k između pod nad pred
    у на о од до за са с из по при према без кроз код између под над пред`,
  conjunctions: 'i a ali ili da jer ako kad kada koji koja koje и а али или да јер ако кад када који која које',
}
const MALAY: WordLists = {
  leading: 'di ke dari pada untuk dengan oleh dalam tentang kepada daripada tanpa sebuah seorang para',
  conjunctions: 'dan atau tetapi tapi yang karena kerana jika bahwa bahawa ketika sehingga',
}

const LISTS: Record<string, WordLists> = {
  ar: {
    leading: 'في من إلى على عن مع بين عند حتى منذ خلال نحو دون لدى',
    conjunctions: 'و أو لكن ولكن ثم لأن إذا أن الذي التي',
  },
  bg: {
    leading: 'в във на с със от до за по при към без под над пред през след между',
    conjunctions: 'и а но или че ако когато защото',
  },
  bn: { trailing: 'থেকে জন্য সাথে সঙ্গে মধ্যে দিয়ে কাছে', conjunctions: 'এবং কিন্তু অথবা কারণ যদি' },
  bs: SERBO_CROATIAN,
  ca: {
    leading: 'el la els les un una uns unes a al als de del dels en amb per pel pels sense sobre entre fins des cap',
    conjunctions: 'i o però que perquè si quan',
  },
  cs: {
    leading: 'v ve na s z ze k ke o od do po pro při za před nad pod bez u mezi přes',
    conjunctions: 'a i ale nebo že protože když aby pokud který která které',
  },
  da: {
    leading: 'en et i på til fra af med for om ved under over efter mod uden mellem gennem hos',
    conjunctions: 'og men eller at som fordi hvis når mens',
  },
  de: {
    leading: `der die das den dem des ein eine einen einem einer eines kein keine keinen mein meine meinen meinem dein
      deine seine seinen seinem ihre ihren ihrem unser unsere an am ans auf aus bei beim bis durch für gegen hinter in im
      ins mit nach neben ohne seit über um unter von vom vor wegen zu zum zur zwischen trotz`,
    conjunctions: 'und oder aber denn sondern dass weil wenn als ob obwohl während damit',
  },
  el: {
    leading: `ο η το οι τα τον την τη των ένας μια μία ένα έναν σε στο στον στη στην στα στους στις από με για προς
      χωρίς κατά μέχρι`,
    conjunctions: 'και ή αλλά ότι που γιατί αν όταν να',
  },
  en: {
    leading: `a an the my your its our their about above across after against along among around at before behind below
      beneath beside between beyond by despite during for from in inside into near of off on onto over per through
      throughout to toward towards under until upon via with within without`,
    conjunctions: 'and or but nor so because although though if unless when while where which who that as than',
  },
  es: {
    leading: `el la los las un una unos unas mi mis tu tus su sus a al ante bajo con contra de del desde durante en entre
      hacia hasta para por según sin sobre tras`,
    conjunctions: 'y e o u ni pero que porque aunque si cuando mientras donde como',
  },
  fa: { leading: 'در به از با برای بر تا بدون یک', trailing: 'را ها های', conjunctions: 'و یا اما ولی که چون اگر' },
  fi: {
    leading: 'ilman ennen',
    trailing: 'kanssa jälkeen takia vuoksi aikana mukaan',
    conjunctions: 'ja tai mutta että koska jos kun joka',
  },
  fr: {
    leading: `le la les un une des du de au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre vos leurs
      à après avant avec chez contre dans depuis dès en entre par parmi pendant pour sans selon sous sur vers`,
    conjunctions: 'et ou mais donc car ni que qui dont où quand si parce lorsque puisque comme',
  },
  he: { leading: 'של את על אל עם מן בין אצל לפני אחרי בלי עד', conjunctions: 'או אבל כי אם כאשר אשר' },
  hi: { trailing: 'का की के को में से पर ने तक लिए है हैं था थी थे', conjunctions: 'और या लेकिन कि क्योंकि अगर जब जो' },
  hr: SERBO_CROATIAN,
  hu: {
    leading: 'a az egy',
    trailing: 'alatt előtt után között nélkül miatt szerint mellett',
    conjunctions: 'és vagy de hogy mert ha amikor',
  },
  id: MALAY,
  it: {
    leading: `il lo la i gli le un uno una di a ad da in con su per tra fra senza verso del dello della dei degli delle al
      allo alla ai agli alle dal dallo dalla dai dagli dalle nel nello nella nei negli nelle sul sullo sulla sui sugli sulle`,
    conjunctions: 'e ed o ma che perché se quando mentre dove come',
  },
  ja: {
    leading: 'この その あの どの お ご',
    trailing: 'は が を に へ と で の も や か ね よ から まで より など には では とは です ます ので のに けど',
    conjunctions: 'そして しかし でも だから また',
  },
  ko: {
    leading: '그 이 저 한',
    trailing: '수 것 것을 것이 때 등 대한 위해',
    conjunctions: '그리고 하지만 그러나 그래서 또는',
  },
  ms: MALAY,
  nb: NORWEGIAN,
  nl: {
    leading:
      'de het een mijn jouw onze aan achter bij door in met na naar naast om onder op over te tegen tot tussen uit van voor zonder',
    conjunctions: 'en of maar want dat omdat als toen terwijl die',
  },
  nn: NORWEGIAN,
  no: NORWEGIAN,
  pl: {
    leading: 'w we z ze na do od o po za przy przez dla bez nad pod przed u ku między',
    conjunctions: 'i a ale lub albo oraz że bo ponieważ jeśli gdy kiedy aby żeby aż który która które',
  },
  pt: {
    leading: `o a os as um uma uns umas de do da dos das em no na nos nas num numa ao aos à às por pelo pela pelos pelas para
      com sem sobre entre até desde contra meu minha seu sua`,
    conjunctions: 'e ou mas nem que porque se quando enquanto onde como',
  },
  ro: {
    leading: 'un o niște unui unei al ale la în din de pe cu fără pentru prin spre sub peste între după despre',
    conjunctions: 'și sau dar iar că să dacă când care',
  },
  ru: {
    leading: 'в во на с со к ко о об от до по за из у для без при про над под перед через между после не',
    conjunctions: 'и а но или что чтобы потому если когда который которая которые',
  },
  sk: {
    leading: 'v vo na s so z zo k ku o od do po pre pri za pred nad pod bez u medzi cez',
    conjunctions: 'a i ale alebo že pretože keď aby ak ktorý ktorá ktoré',
  },
  sl: {
    leading: 'v na s z k h o od do po za pri iz brez med nad pod pred',
    conjunctions: 'in ali ampak da ker če ko ki',
  },
  sr: SERBO_CROATIAN,
  sv: {
    leading: 'en ett i på till från av med för om vid under över efter mot utan mellan genom hos',
    conjunctions: 'och men eller att som eftersom när medan',
  },
  th: {
    leading: 'ใน ของ กับ จาก บน ถึง แก่ โดย สำหรับ การ ความ',
    trailing: 'ครับ ค่ะ คะ นะ ๆ',
    conjunctions: 'และ หรือ แต่ เพราะ ถ้า ว่า ซึ่ง',
  },
  tr: {
    leading: 'bir',
    trailing: 'için ile gibi kadar göre de da mi mı mu mü',
    conjunctions: 've veya ama fakat çünkü eğer',
  },
  uk: {
    leading: 'в у на з із зі до від о по за для без при про над під перед через між після не',
    conjunctions: 'і й та а але або що щоб бо якщо коли який яка які',
  },
  vi: {
    leading: 'của trong trên dưới với cho từ đến về tại ở một các những',
    conjunctions: 'và hoặc nhưng vì nếu khi rằng mà',
  },
  zh: {
    leading: '在 从 從 对 對 把 被 给 給 向 往 跟 为 為 于 於 关于 關於 一个 一個 这个 這個 那个 那個',
    trailing: '的 地 得 了 着 著 过 過 吗 嗎 呢 吧 啊 们 們',
    conjunctions: '和 或者 但是 可是 因为 因為 所以 如果 而且 然后 然後',
  },
}

/** For text in an unknown language. Their scripts differ, so their words cannot be mistaken for each other's. */
const ASSUMED = ['en', 'ar', 'el', 'he', 'hi', 'ja', 'ko', 'ru', 'th', 'zh']

const loaded = new Map<string | null | undefined, FunctionWords>()

/** In lower case. A language without lists has none, and breaks by punctuation and pauses alone. */
export function functionWordsOf(locale: string | null | undefined): FunctionWords {
  let words = loaded.get(locale)
  if (words) return words

  const lists = (locale ? [languageOf(locale)] : ASSUMED).map((name) => LISTS[name])
  const setOf = (kind: keyof FunctionWords): Set<string> =>
    new Set(lists.flatMap((list) => list?.[kind]?.split(/\s+/) ?? []))

  words = { leading: setOf('leading'), trailing: setOf('trailing'), conjunctions: setOf('conjunctions') }
  loaded.set(locale, words)
  return words
}
