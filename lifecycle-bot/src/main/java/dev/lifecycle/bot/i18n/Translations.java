package dev.lifecycle.bot.i18n;

import java.text.MessageFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a bot's texts come from. */
@FunctionalInterface
public interface Translations {

    /** None at all. */
    Translations NONE = (key, locale, arguments) -> null;

    /**
     * The text for that locale or its language, or null: the bot does the falling back from there. For {@link
     * Locale#ROOT} it is the untranslated text.
     */
    @Nullable
    String find(String key, Locale locale, Object... arguments);

    /**
     * UTF-8 properties files on the classpath, such as {@code texts.properties} and {@code texts_pt_BR.properties} for
     * the base name {@code texts}. A text that is given arguments is a {@link MessageFormat} pattern in which an apostrophe
     * needs no doubling. With ICU4J on the class path it may use {@code plural} and {@code select}.
     */
    static Translations bundles(String baseName) {
        return bundles(baseName, Thread.currentThread().getContextClassLoader());
    }

    /** As {@link #bundles(String)}, from that class loader. */
    static Translations bundles(String baseName, ClassLoader loader) {
        return new BundleTranslations(baseName, loader);
    }
}
