package dev.lifecycle.bot.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MenuTrailTests {

    private static Reply draw(Object argument, ButtonPayload pressed) {
        return Menu.of("node", argument)
                .pages(3, page -> Reply.text(argument + " " + page))
                .back("Back")
                .draw(pressed);
    }

    private static ButtonPayload button(Reply reply, int row, int column) {
        return ((Button.Action) reply.keyboard().get(row).get(column)).payload();
    }

    @Test
    void backLeadsThroughEachMenuAtThePageThatWasLeft() {
        var random = new Random(3);
        for (int round = 0; round < 300; round++) {
            List<String> left = new ArrayList<>();
            ButtonPayload pressed = new ButtonPayload("node", List.of());
            Reply shown = null;
            for (int depth = 0; depth < 6; depth++) {
                String argument = depth + "😀\u007f0".repeat(random.nextInt(4));
                shown = draw(argument, pressed);
                shown = draw(argument, button(shown, 0, random.nextInt(3)));
                left.add(0, shown.text());
                pressed = button(shown, 0, 1);
            }
            for (String expected : left.subList(1, left.size())) {
                ButtonPayload back = button(shown, 1, 0);
                shown = draw(back.arguments().get(0), back);
                assertThat(shown.text()).isEqualTo(expected);
            }
            assertThat(shown.keyboard()).hasSize(1);
        }
    }

    @Test
    void aTrailStaysShortAndNoStateMakesDrawingThrow() {
        var random = new Random(4);
        ButtonPayload pressed = new ButtonPayload("node", List.of());
        for (int depth = 0; depth < 500; depth++) {
            pressed = button(draw(depth, pressed), 0, 1);
            assertThat(pressed.state()).hasSizeLessThanOrEqualTo(500);

            var damaged = new StringBuilder(pressed.state());
            damaged.setCharAt(random.nextInt(damaged.length()), (char) random.nextInt(128));
            assertThat(draw(depth, pressed.withState(damaged.toString())).text())
                    .matches(depth + " [012]");
        }
    }
}
