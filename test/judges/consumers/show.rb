require 'i18n'
require 'json'

Encoding.default_external = Encoding::UTF_8
I18n.enforce_available_locales = false
I18n::Backend::Simple.include(I18n::Backend::Pluralization)

backends = Hash.new do |loaded, file|
  loaded[file] = I18n::Backend::Simple.new.tap { |backend| backend.load_translations(file) }
end

shown = JSON.parse($stdin.read, symbolize_names: true).map do |lookup|
  locale, category = lookup.values_at(:locale, :category)
  I18n.backend = backends[lookup[:file]]

  # The backend keeps a rule once it has found one, so the rule reads the category of the lookup in hand.
  # From 1.13 on, the gem falls back on `other`. Debian's is older.
  $category = category && I18n.exists?("#{lookup[:key]}.#{category}", locale) ? category.to_sym : :other
  I18n.backend.store_translations(locale, i18n: { plural: { rule: ->(_) { $category } } }) if category

  { text: I18n.t(lookup[:key], locale: locale, raise: true, **lookup[:values], **lookup.slice(:count)) }
rescue StandardError => e
  { error: e.message }
end

puts JSON.generate(shown)
