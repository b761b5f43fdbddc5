package dev.lifecycle.bot.internal.parsing;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one word as a value.
 *
 * @param kind ends the key of the text for a user who typed something else
 * @param choices an enum's words, for that text
 */
public record ArgumentType(String kind, String choices, Function<String, @Nullable Object> reader) {

    static final ArgumentType TEXT = new ArgumentType("missing", "", word -> word);

    // No exponents: 1e999999999 would take a BigDecimal's user minutes.
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+\\.?\\d*+|\\.\\d+)");
    /** Before exactly three digits a comma may group thousands, so there it is refused rather than guessed at. */
    private static final Pattern DECIMAL_COMMA = Pattern.compile("(?<=\\d),(?!\\d{3}(?!\\d))(?=\\d)");

    private static final ArgumentType INT = whole(Integer::valueOf);
    private static final ArgumentType LONG = whole(Long::valueOf);
    private static final ArgumentType DOUBLE = decimal(Double::valueOf);
    private static final ArgumentType FLOAT = decimal(Float::valueOf);
    private static final ArgumentType BOOLEAN = new ArgumentType("boolean", "", ArgumentType::yesOrNo);
    private static final Map<Class<?>, ArgumentType> BY_CLASS = Map.ofEntries(
            Map.entry(String.class, TEXT),
            Map.entry(int.class, INT),
            Map.entry(Integer.class, INT),
            Map.entry(long.class, LONG),
            Map.entry(Long.class, LONG),
            Map.entry(BigInteger.class, whole(BigInteger::new)),
            Map.entry(double.class, DOUBLE),
            Map.entry(Double.class, DOUBLE),
            Map.entry(float.class, FLOAT),
            Map.entry(Float.class, FLOAT),
            Map.entry(BigDecimal.class, decimal(BigDecimal::new)),
            Map.entry(boolean.class, BOOLEAN),
            Map.entry(Boolean.class, BOOLEAN),
            Map.entry(UUID.class, new ArgumentType("uuid", "", UUID::fromString)),
            Map.entry(
                    Duration.class,
                    new ArgumentType(
                            "duration",
                            "",
                            word -> TypedDurations.read(
                                    DECIMAL_COMMA.matcher(word).replaceAll(".")))));

    private static final ClassValue<Optional<ArgumentType>> CACHE = new ClassValue<>() {
        @Override
        protected Optional<ArgumentType> computeValue(Class<?> type) {
            return type.isEnum()
                    ? Optional.of(oneOf(type.getEnumConstants()))
                    : Optional.ofNullable(BY_CLASS.get(type));
        }
    };

    /** Empty for a type that users cannot type. */
    public static Optional<ArgumentType> of(Class<?> type) {
        return CACHE.get(type);
    }

    /** The value, or null if the word is not one. */
    @Nullable
    public Object read(String word) {
        try {
            return reader.apply(TEXT.kind.equals(kind) ? word : inAscii(word));
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException notOne) {
            return null;
        }
    }

    private static ArgumentType whole(Function<String, Number> parser) {
        return new ArgumentType("whole", "", parser::apply);
    }

    private static ArgumentType decimal(Function<String, Number> parser) {
        return new ArgumentType("number", "", word -> {
            String plain = DECIMAL_COMMA.matcher(word).replaceAll(".");
            Number number = DECIMAL.matcher(plain).matches() ? parser.apply(plain) : null;
            return number == null || Double.isInfinite(number.doubleValue()) ? null : number;
        });
    }

    /**
     * Undoes what keyboards do to a value: the digits of other scripts, full-width forms, a dash in place of a minus, and the
     * invisible marks that keep a number's direction in right-to-left text.
     */
    private static String inAscii(String word) {
        var plain = new StringBuilder(word.length());
        word.codePoints().forEach(character -> {
            if (Character.isDigit(character)) {
                plain.append(Character.digit(character, 10));
            } else if (character >= '！' && character <= '～') {
                plain.appendCodePoint(character - '！' + '!');
            } else if ("−–—‐‑".indexOf(character) >= 0) {
                plain.append('-');
            } else if ("\u066b。".indexOf(character) >= 0) {
                plain.append('.');
            } else if (Character.getType(character) != Character.FORMAT) {
                plain.appendCodePoint(Character.isSpaceChar(character) ? ' ' : character);
            }
        });
        return plain.toString();
    }

    private static @Nullable Boolean yesOrNo(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "y", "on", "1" -> Boolean.TRUE;
            case "false", "no", "n", "off", "0" -> Boolean.FALSE;
            default -> null;
        };
    }

    private static ArgumentType oneOf(Object[] constants) {
        Map<String, Object> byWord = new LinkedHashMap<>();
        for (Object constant : constants) {
            byWord.putIfAbsent(inAscii(((Enum<?>) constant).name()).toLowerCase(Locale.ROOT), constant);
        }
        return new ArgumentType(
                "choice",
                String.join(", ", byWord.keySet()),
                word -> byWord.get(word.toLowerCase(Locale.ROOT).replace('-', '_')));
    }
}
