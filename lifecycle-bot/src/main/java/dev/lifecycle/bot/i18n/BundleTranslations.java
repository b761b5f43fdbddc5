package dev.lifecycle.bot.i18n;

import dev.lifecycle.bot.internal.i18n.PatternSource;
import java.util.List;
import java.util.Locale;
import java.util.MissingResourceException;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/** Reads resource bundles without their own falling back, which would prefer the machine's locale to the bot's. */
record BundleTranslations(String baseName, ClassLoader loader) implements PatternSource {

    private static final ResourceBundle.Control NO_FALLBACK = new ResourceBundle.Control() {
        @Override
        public List<String> getFormats(String name) {
            return FORMAT_PROPERTIES;
        }

        @Override
        public @Nullable Locale getFallbackLocale(String name, Locale locale) {
            return null;
        }
    };

    @Override
    public @Nullable String pattern(String key, Locale locale) {
        for (Locale candidate : NO_FALLBACK.getCandidateLocales(baseName, locale)) {
            String text = candidate.equals(Locale.ROOT) && !locale.equals(Locale.ROOT) ? null : own(key, candidate);
            if (text != null) {
                return text;
            }
        }
        return null;
    }

    private @Nullable String own(String key, Locale locale) {
        try {
            var bundle = (PropertyResourceBundle) ResourceBundle.getBundle(baseName, locale, loader, NO_FALLBACK);
            return bundle.getLocale().equals(locale) ? (String) bundle.handleGetObject(key) : null;
        } catch (MissingResourceException noFile) {
            return null;
        }
    }
}
