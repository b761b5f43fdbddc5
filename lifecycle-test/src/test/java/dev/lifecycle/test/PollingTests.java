package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bus.LifecycleBus;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PollingTests extends FakeTelegramFixture {

    private void queue(int count) {
        IntStream.range(0, count).forEach(i -> telegram.say(7, "m" + i));
    }

    @Test
    void anOffsetConfirmsWhatIsBelowIt() {
        queue(4);
        assertThat(ids(call("getUpdates", "{'limit':2}"))).containsExactly(1, 2);
        assertThat(telegram.unconfirmed()).isEqualTo(4);
        assertThat(ids(call("getUpdates", "{'offset':2}"))).containsExactly(2, 3, 4);
        assertThat(ids(call("getUpdates", "{'offset':-1}"))).containsExactly(4);
        assertThat(telegram.unconfirmed()).isOne();
    }

    @Test
    void anOffsetFarAheadIsIgnoredAndOneJustAheadSwallowsNewUpdates() {
        queue(1);
        assertThat(ids(call("getUpdates", "{'offset':13}"))).containsExactly(1);
        assertThat(ids(call("getUpdates", "{'offset':4}"))).isEmpty();
        queue(3);
        assertThat(ids(call("getUpdates", "{}"))).containsExactly(4);
    }

    @Test
    void repeatingAnOffsetAtOnceGivesOneUpdate() {
        queue(5);
        until(() -> ids(call("getUpdates", "{'offset':1}")).equals(List.of(1)));
    }

    @Test
    void repeatingAnOffsetParksAShortPoll() {
        call("getUpdates", "{'offset':1}");
        var poll = start("getUpdates", "{'offset':1,'timeout':0}");
        until(telegram::isPollParked);
        queue(1);
        assertThat(ids(poll.join())).containsExactly(1);
    }

    @Test
    void aLongPollEndsEmptyAtItsTimeout() {
        assertThat(ids(call("getUpdates", "{'timeout':1}"))).isEmpty();
        assertThat(telegram.isPollParked()).isFalse();
    }

    @Test
    void aPollWhoseClientLeftIsNotParked() throws Exception {
        try (var socket = new Socket("127.0.0.1", telegram.apiUrl().getPort())) {
            socket.getOutputStream()
                    .write(("GET " + path("getUpdates?timeout=50") + " HTTP/1.1\r\nHost: a\r\n\r\n").getBytes(UTF_8));
            until(telegram::isPollParked);
        }
        until(() -> !telegram.isPollParked());
    }

    @Test
    void aSecondParkedPollEvictsTheFirst() {
        var first = start("getUpdates", "{'timeout':50}");
        until(telegram::isPollParked);
        var second = start("getUpdates", "{'timeout':50}");
        assertThat(first.join().path("description").asText()).startsWith("Conflict: terminated by other getUpdates");
        queue(1);
        assertThat(ids(second.join())).containsExactly(1);
    }

    @Test
    void allowedUpdatesStickAndFilterOnArrival() {
        assertThat(telegram.push("chat_member", "{}")).isEqualTo(-1);
        queue(1);
        assertThat(ids(call("getUpdates", "{'allowed_updates':['CHAT_MEMBER','nonsense']}")))
                .containsExactly(1);
        call("getUpdates", "{'allowed_updates':'malformed'}");
        assertThat(telegram.allowedUpdates()).containsExactly("chat_member");
        assertThat(telegram.say(7, "lost")).isEqualTo(-1);
        assertThat(telegram.push("chat_member", "{}")).isEqualTo(2);
        assertThat(telegram.push("kind_from_next_year", "{}")).isEqualTo(3);
        call("getUpdates", "{'allowed_updates':[]}");
        assertThat(telegram.say(7, "back")).isEqualTo(4);
    }

    @Test
    void aMessageCarriesItsChatSenderAndCommand() {
        telegram.say(-5, 9, "\uD83D\uDE00 /go@test_bot a/b");
        JsonNode message = call("getUpdates", "{}").at("/result/0/message");
        assertThat(message.at("/chat/type").asText()).isEqualTo("supergroup");
        assertThat(message.at("/from/id").asInt()).isEqualTo(9);
        assertThat(message.get("entities")).hasToString("[{\"type\":\"bot_command\",\"offset\":3,\"length\":12}]");
    }

    @Test
    void anAlbumComesInOneBatchHoweverLongItTakesToBuild() {
        var kit = new TestKit(
                Map.of(TestKit.FIRST_ACCOUNT, telegram),
                List.of(),
                new TestKit.Application(List.of(), new LifecycleBus()),
                null);
        var poll = start("getUpdates", "{'offset':1,'timeout':50}");
        until(telegram::isPollParked);

        kit.newUser().sendAlbum("", new byte[10][4 << 20]);

        assertThat(ids(poll.join())).hasSize(10);
    }

    @Test
    void aLargeBacklogComesInOrderAHundredAtATime() {
        queue(50_000);
        for (int offset = 1; offset <= 50_000; offset += 100) {
            assertThat(ids(call("getUpdates", "{'limit':999,'offset':" + offset + "}")))
                    .hasSize(100)
                    .startsWith(offset);
        }
    }
}
