package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.internal.i18n.PatternSource;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.MessageSource;
import org.springframework.context.MessageSourceResolvable;

/**
 * The application's messages. A message source falls back by itself, to the machine's locale and then to the base file.
 * The bot must fall back to its own default language instead, so such a result is recognised and left out.
 */
record MessageSourceTranslations(MessageSource source) implements PatternSource {

    private static final Locale NO_LANGUAGE = Locale.forLanguageTag("zxx");

    @Override
    public @Nullable String pattern(String key, Locale locale) {
        String text = message(key, locale);
        boolean own = locale.equals(Locale.ROOT) || !Objects.equals(text, fallback(key, locale));
        return own ? text : null;
    }

    @Override
    public @Nullable Object resolve(@Nullable Object argument, Locale locale) {
        return argument instanceof MessageSourceResolvable nested ? source.getMessage(nested, locale) : argument;
    }

    private @Nullable String fallback(String key, Locale locale) {
        return message(key, locale.getLanguage().equals(Locale.getDefault().getLanguage()) ? Locale.ROOT : NO_LANGUAGE);
    }

    private @Nullable String message(String key, Locale locale) {
        String text = source.getMessage(key, null, null, locale);
        // What spring.messages.use-code-as-default-message gives for a missing one.
        return key.equals(text) ? null : text;
    }
}
