package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.MemberRole;
import dev.lifecycle.bot.adapter.MenuEntry;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTests extends BotFixture {

    private record Payment(Event event) implements IncomingUpdate {
        @Override
        public String id() {
            return event.id();
        }

        @Override
        public String type() {
            return MESSAGE;
        }

        @Override
        public Chat chat() {
            return event.chat();
        }

        @Override
        public Sender sender() {
            return event.sender();
        }

        @Override
        public String text() {
            return null;
        }

        @Override
        public boolean isPayment() {
            return true;
        }

        @Override
        public byte[] payload() {
            return event.payload();
        }
    }

    /** Reports its first question about a role as an outage. */
    private static final class Platform extends TestAdapter {

        final AtomicInteger questions = new AtomicInteger();
        final CompletableFuture<Map<String, List<MenuEntry>>> menu = new CompletableFuture<>();
        boolean failsOnce;

        @Override
        public MemberRole roleOf(Chat chat, String userId) throws IOException {
            if (questions.incrementAndGet() == 1 && failsOnce) {
                throw new ConnectException("planned");
            }
            return "admin".equals(userId) ? MemberRole.CREATOR : MemberRole.NONE;
        }

        @Override
        public boolean isOutage(Throwable failure) {
            return failure instanceof ConnectException;
        }

        @Override
        public void publishMenu(Map<String, List<MenuEntry>> byLanguage) {
            menu.complete(byLanguage);
        }

        @Override
        public IncomingUpdate decode(byte[] payload) {
            Event event = (Event) super.decode(payload);
            return "paid".equals(event.text()) ? new Payment(event) : event;
        }
    }

    private static final Policy BROKEN = context -> {
        throw new IOException("planned");
    };

    private final Platform adapter = new Platform();

    private void pay() {
        Waits.until(() -> adapter.intake().whenOpen().isDone());
        adapter.intake()
                .accept(List.of(new Payment(Event.of("message", "-1", "admin", "paid"))))
                .join();
    }

    private String askAs(String user, String text) {
        int before = platform.textsTo("-1").size();
        platform.deliver(List.of(Event.of("message", "-1", user, text)));
        return platform.awaitTexts("-1", before + 1).get(before);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aCommandWaitsOutAnOutageWhereverItIsAmongFailingChecks(int position) {
        List<Policy> checks = new ArrayList<>(List.of(BROKEN, BROKEN));
        checks.add(position, Policy.chatAdmin());
        plugin.on(Trigger.command("ban").require(Policy.any(checks.toArray(Policy[]::new))), context -> "banned");
        adapter.failsOnce = true;
        start(options(adapter));

        assertThat(askAs("admin", "/ban")).isEqualTo("banned");
    }

    @Test
    void aPaymentWaitsOutAnOutageAndReachesNoOtherHandler() {
        plugin.on(Trigger.payment().require(Policy.chatAdmin()), context -> "booked")
                .onMessage(context -> "other");
        adapter.failsOnce = true;
        start(options(adapter));
        pay();

        assertThat(platform.awaitTexts("-1", 1)).containsExactly("booked");
    }

    @Test
    void aPaymentWhosePolicyThrowsIsKeptAmongTheFailed() {
        plugin.on(Trigger.payment().require(BROKEN), context -> "booked").onMessage(context -> "other");
        Bot bot = start(options(adapter));
        pay();

        Waits.eventually(() -> assertThat(bot.failedUpdates("test", 5).join()).hasSize(1));
        assertThat(platform.textsTo("-1")).isEmpty();
    }

    @Test
    void helpListsWhatTheUserMayUseAndTheMenuWhatEveryoneMay() {
        plugin.on(Trigger.command("open").description("Open"), context -> "")
                .on(Trigger.command("ban").description("Ban").require(Policy.chatAdmin()), context -> "")
                .on(Trigger.command("mute").description("Mute").require(Policy.chatCreator()), context -> "");
        Plugin staff = Plugin.named("staff")
                .onLoad(context -> context.store().put("ann", "yes"))
                .require(context ->
                        context.plugin().store().get(context.sender().id()).isPresent())
                .on(Trigger.command("refund").description("Refund"), context -> "");
        start(options(adapter), staff);

        assertThat(askAs("admin", "/help"))
                .isEqualTo("/open — Open\n/ban — Ban\n/mute — Mute\n/help — Show the commands");
        assertThat(adapter.questions).hasValue(1);
        assertThat(askAs("ann", "/help")).isEqualTo("/open — Open\n/refund — Refund\n/help — Show the commands");
        assertThat(askAs("bob", "/help")).isEqualTo("/open — Open\n/help — Show the commands");
        assertThat(adapter.menu.join().get("")).extracting(MenuEntry::command).containsExactly("open", "help");
    }
}
