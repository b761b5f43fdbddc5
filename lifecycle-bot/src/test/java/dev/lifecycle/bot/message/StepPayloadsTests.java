package dev.lifecycle.bot.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class StepPayloadsTests {

    @Test
    void everyPayloadOfUpTo48BytesFitsAButtonWithAnyToken() {
        var random = new Random(48);
        for (int round = 0; round < 2000; round++) {
            List<String> fields = new ArrayList<>();
            for (int room = round % 2 == 0 ? 48 : 1 + random.nextInt(48); room > 0; ) {
                int bytes = random.nextInt(room);
                fields.add("😀".repeat(bytes / 4)
                        + Character.toString(random.nextInt(128)).repeat(bytes % 4));
                room -= bytes + 1;
            }
            int token =
                    round % 3 == 0 ? ButtonPayload.MAX_STEP_TOKEN : 1 + random.nextInt(ButtonPayload.MAX_STEP_TOKEN);
            ButtonPayload payload = ButtonPayload.ofFields(fields, token);

            String data = PayloadType.BASE64.encode(payload);

            assertThat(data).matches("[!-~]{1,64}");
            assertThat(PayloadType.BASE64.decode(data)).isEqualTo(payload);
        }
    }

    @Test
    void whateverAClientSendsIsReadAsNothingOrAsWhatWritesTheSame() {
        var random = new Random(64);
        for (int round = 0; round < 20_000; round++) {
            String data = "~"
                    + random.ints(random.nextInt(9), '#', 128)
                            .mapToObj(Character::toString)
                            .collect(Collectors.joining());

            ButtonPayload read = StepPayloads.read(data);

            if (read != null) {
                assertThat(StepPayloads.read(StepPayloads.write(read))).isEqualTo(read);
            }
        }
    }
}
