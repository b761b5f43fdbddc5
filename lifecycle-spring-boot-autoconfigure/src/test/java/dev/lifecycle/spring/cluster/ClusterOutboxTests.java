package dev.lifecycle.spring.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.spring.process.Notices;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterOutboxTests extends ClusterFixture {

    private static final String PACED = "lifecycle.telegram.rate-limit.enabled=true";

    @Test
    void everyCommittedMessageArrivesOnceAndInOrderWhileNodesComeAndGo() {
        Node first = start("a", PACED);
        awaitBalance(first);
        var notices = new Notices(telegram, 3);

        notices.sendSome();
        awaitBalance(first, start("b", PACED));
        notices.sendSome();
        first.stop();
        notices.sendSome();

        notices.assertAllArriveInOrder(false);
    }

    @Test
    void aNodeThatDoesNotHoldTheOutboxLearnsWhatWasSent() {
        Node first = start("a");
        Node second = start("b");
        awaitBalance(first, second);

        for (Node node : List.of(first, second)) {
            assertThat(node.bot().messenger().send(7, node.name()).join().id()).containsOnlyDigits();
        }

        assertThat(telegram.textsSentTo(7)).containsExactly("a", "b");
    }
}
