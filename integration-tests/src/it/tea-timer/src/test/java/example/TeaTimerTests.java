package example;

import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.TestKit;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@LifecycleTest
class TeaTimerTests {

    @Test
    void theTimerSurvivesARestart(Conversation ann, TestKit kit) {
        ann.send("/brew 3m green tea").expectReply("Brewing green tea.");

        kit.restart();
        kit.advance(Duration.ofMinutes(3));

        ann.expectReply("Your green tea is ready.");
    }

    @Test
    void theButtonStopsTheTimer(Conversation ann, TestKit kit) {
        ann.send("/brew 3m green tea").expectReply("Brewing green tea.");
        ann.press("Stop").expectEdit("The timer is off.");

        kit.advance(Duration.ofMinutes(3));

        ann.expectNoReply();
    }
}
