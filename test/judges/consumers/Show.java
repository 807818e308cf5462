import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.text.MessageFormat;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.PropertyResourceBundle;

/** Reads lines of locale, file, key and arguments. With no file, the key is the pattern itself. */
class Show {
  static final Map<String, PropertyResourceBundle> bundles = new HashMap<>();

  public static void main(String[] options) throws IOException {
    for (String line : new String(System.in.readAllBytes(), UTF_8).lines().toList()) {
      String[] fields = Arrays.stream(line.split(" ", -1)).map(field -> URLDecoder.decode(field, UTF_8)).toArray(String[]::new);

      try {
        System.out.println("text " + URLEncoder.encode(show(options[0], fields), UTF_8));
      } catch (RuntimeException error) {
        System.out.println("error " + URLEncoder.encode(error.toString(), UTF_8));
      }
    }
  }

  static String show(String formatter, String[] fields) throws IOException {
    String pattern = fields[1].isEmpty() ? fields[2] : bundle(fields[1]).getString(fields[2]);
    Object[] arguments = Arrays.stream(fields).skip(3).map(Show::argument).toArray();

    // As Spring and Android do, a message with no arguments is shown as it is.
    if (arguments.length == 0) return pattern;

    // The same digits in every language.
    Locale locale = Locale.forLanguageTag(fields[0] + "-u-nu-latn");
    return formatter.equals("Formatter")
        ? String.format(locale, pattern, arguments)
        : new MessageFormat(pattern, locale).format(arguments);
  }

  static Object argument(String typed) {
    String value = typed.substring(typed.indexOf(':') + 1);
    if (typed.startsWith("string")) return value;
    if (value.contains(".")) return Double.valueOf(value);
    return Integer.valueOf(value);
  }

  static PropertyResourceBundle bundle(String file) throws IOException {
    if (!bundles.containsKey(file)) bundles.put(file, new PropertyResourceBundle(new FileInputStream(file)));
    return bundles.get(file);
  }
}
