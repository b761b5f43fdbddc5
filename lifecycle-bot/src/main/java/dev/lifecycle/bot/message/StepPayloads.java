package dev.lifecycle.bot.message;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The encoding of a payload with a step token. Base64 fills all 64 bytes with a full payload, so this one writes a number
 * in base 92, which leaves room for the token. The number's bytes are a 1, the token, and the packed fields.
 */
final class StepPayloads {

    private static final String PREFIX = "~";

    /** No button holds more, and the time to read a number grows with the square of its length. */
    private static final int LONGEST = 2000;

    /** Printable ASCII, without the two characters that JSON escapes. */
    private static final String DIGITS = IntStream.rangeClosed('!', '~')
            .filter(character -> character != '"' && character != '\\')
            .mapToObj(Character::toString)
            .collect(Collectors.joining());

    private static final BigInteger BASE = BigInteger.valueOf(DIGITS.length());
    private static final int LEADING_ONE = ButtonPayload.MAX_STEP_TOKEN + 1;

    private StepPayloads() {}

    static String write(ButtonPayload payload) {
        byte[] fields = PackedFields.pack(payload.fields());
        var rest = new BigInteger(ByteBuffer.allocate(Integer.BYTES + fields.length)
                .putInt(LEADING_ONE + payload.stepToken())
                .put(fields)
                .array());
        var digits = new StringBuilder();
        while (rest.signum() > 0) {
            BigInteger[] divided = rest.divideAndRemainder(BASE);
            digits.append(DIGITS.charAt(divided[1].intValue()));
            rest = divided[0];
        }
        return PREFIX + digits.reverse();
    }

    /** Null if the data is not in this form. */
    static @Nullable ButtonPayload read(String data) {
        if (!data.startsWith(PREFIX) || data.length() > LONGEST) {
            return null;
        }
        BigInteger number = BigInteger.ZERO;
        for (int at = PREFIX.length(); at < data.length(); at++) {
            int digit = DIGITS.indexOf(data.charAt(at));
            if (digit < 0) {
                return null;
            }
            number = number.multiply(BASE).add(BigInteger.valueOf(digit));
        }
        byte[] bytes = number.toByteArray();
        if (bytes.length <= Integer.BYTES || bytes[0] != 1) {
            return null;
        }
        return ButtonPayload.ofFields(
                PackedFields.unpack(bytes, Integer.BYTES),
                ByteBuffer.wrap(bytes).getInt() - LEADING_ONE);
    }
}
