package dev.lifecycle.bot.internal.i18n;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagePatternsTests {

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            fr; Voici l'article {0};                                   7;  Voici l'article 7
            fr; Voici l''article {0};                                  7;  Voici l'article 7
            fr; l'{0} d'abord;                                         7;  l'7 d'abord
            en; '{0}' is in '{'braces'}';                              7;  '7' is in {braces}
            en; it's {0,number,0' #'};                                 7;  it's 7 #
            fr; {0,choice,1#l'un|2#les {0} d'eux};                     7;  les 7 d'eux
            fr; {0,plural,one{l'article} other{# d'entre eux}};        7;  7 d'entre eux
            ru; {0,plural,one{# день} few{# дня} other{# дней}};       21; 21 день
            ru; {0,plural,one{# день} few{# дня} other{# дней}};       23; 23 дня
            en; {0,selectordinal,one{#st} two{#nd} other{#th}};        22; 22nd
            """)
    void textsAreReadAsTranslatorsWriteThem(String language, String pattern, int number, String text) {
        assertThat(MessagePatterns.format("key", pattern, Locale.forLanguageTag(language), new Object[] {number}))
                .isEqualTo(text);
    }

    @Test
    void aMalformedTextIsNamed() {
        assertThatThrownBy(() -> MessagePatterns.format("cart", "{count}", Locale.FRENCH, new Object[] {1}))
                .hasMessageContainingAll("'cart'", "fr", "count");
    }

    @Test
    void withoutIcuOnlyPluralsFailAndTheErrorNamesTheDependency() throws Exception {
        var ours = MessagePatterns.class.getProtectionDomain().getCodeSource().getLocation();
        try (var withoutIcu = new URLClassLoader(new URL[] {ours}, ClassLoader.getPlatformClassLoader())) {
            var format = withoutIcu
                    .loadClass(MessagePatterns.class.getName())
                    .getDeclaredMethod("format", String.class, String.class, Locale.class, Object[].class);
            format.setAccessible(true);
            Object[] one = {1};

            assertThat(format.invoke(null, "cart", "l'{0}", Locale.FRENCH, one)).isEqualTo("l'1");
            assertThatThrownBy(() -> format.invoke(null, "cart", "{0,plural,other{#}}", Locale.FRENCH, one))
                    .cause()
                    .hasMessageContainingAll("'cart'", "com.ibm.icu:icu4j");
        }
    }
}
