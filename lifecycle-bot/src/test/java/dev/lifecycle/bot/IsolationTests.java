package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one chat, one value or one hook does must hold up no other, and must show where it does. */
class IsolationTests extends BotFixture {

    private static List<Event> many(int count, String chat, String text) {
        return Stream.generate(() -> Event.message(chat, text)).limit(count).toList();
    }

    @Test
    void aFloodOfImmediateCommandsTakesNeitherAllMemoryNorAllUrgentWorkers() {
        plugin.on(Trigger.command("stuck").immediate(), this::block)
                .on(Trigger.command("ping").immediate(), context -> "pong");
        Bot first = start(options().queueCapacity(200).drainTimeout(Duration.ofMillis(200)));
        platform.deliver(many(1000, "1", "/stuck"));

        assertThat(platform.ask("2", "/echo hello")).isEqualTo("hello");
        assertThat(platform.ask("3", "/ping")).isEqualTo("pong");
        first.close();

        start(options().queueCapacity(200));
        assertThat(platform.ask("2", "/echo again")).isEqualTo("again");
        release.countDown();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "adapter.event.receive",
                "event.pre_process",
                "command.matched",
                "command.executed",
                "message.sending",
                "message.sent",
                "adapter.event.dispatched"
            })
    void anErrorInAHooksHandlerIsLoggedAndTheChatGoesOn(String hook) {
        Bot bot = start();
        bot.bus().once(Hook.of(hook, Object.class), 0, (payload, event) -> {
            throw new StackOverflowError("in the hook");
        });

        platform.say("1", "/echo first");
        platform.say("1", "/echo second");

        Waits.until(() -> platform.textsTo("1").contains("second"));
        assertThat(logs.containing("in the hook")).isNotEmpty();
    }

    @Test
    void theInboxIsStalledWhileUpdatesWaitBehindWorkersThatAreAllBlocked() {
        var clock = new AdjustableClock();
        plugin.onCommand("block", this::block);
        Bot bot = start(
                options().maxWorkers(2).bus(LifecycleBus.builder().clock(clock).build()));
        platform.say("1", "/block");
        platform.say("2", "/block");
        awaitSeen(2);
        clock.advance(Duration.ofSeconds(31));
        assertThat(inbox(bot).state()).as("nothing waits").isEqualTo(QueueState.ACTIVE);

        platform.say("3", "/echo waits");
        Waits.until(() -> inbox(bot).state() == QueueState.STALLED);
        release.countDown();

        platform.awaitTexts("3", 1);
        assertThat(inbox(bot).state()).isEqualTo(QueueState.ACTIVE);
    }

    @Test
    void theInboxIsStalledWhileHandlersThatNeverEndHaveAllTheMemory() {
        var clock = new AdjustableClock();
        var stuck = new CompletableFuture<String>();
        plugin.onCommand("stuck", context -> seen.add("") ? stuck : null);
        Bot bot = start(options()
                .queueCapacity(2)
                .bus(LifecycleBus.builder().clock(clock).build()));
        Stream.of("1", "2", "3").forEach(chat -> platform.say(chat, "/stuck"));
        awaitSeen(2);

        clock.advance(Duration.ofSeconds(31));

        Waits.until(() -> inbox(bot).state() == QueueState.STALLED);
        stuck.complete("done");
    }

    @Test
    void aBadArgumentOfACallOnTheInboxFailsThatCallAlone() {
        Bot bot = start();

        assertThatThrownBy(() -> bot.failedUpdates("test", -1).join()).hasMessageContaining("-1");

        assertThat(bot.storageFailure()).isEmpty();
        assertThat(platform.ask("1", "/echo on")).isEqualTo("on");
    }

    @Test
    void aValueThatTheStorageRejectsFailsItsOwnUpdateAlone() throws Exception {
        plugin.scene(Scene.named("form", String.class).step("ask", (context, state) -> "step has " + state))
                .onCommand("enter", context -> Move.enter("form", "ask", context.argumentText()));
        rejectBadValues();
        Bot bot = start();
        Event badState = Event.message("1", "/enter bad");

        platform.deliver(List.of(badState, Event.message("bad", "/echo"), Event.message("2", "/enter good")));
        awaitOutcome(bot, Outcome.FAILED, 2);

        assertThat(platform.ask("2", "next")).isEqualTo("step has good");
        assertThat(platform.ask("1", "/echo on")).isEqualTo("on");
        assertThat(bot.storageFailure()).isEmpty();
        assertThat(bot.failedUpdates("test", 10).join())
                .hasSize(2)
                .allMatch(failed -> failed.errorMessage().contains("not this value"))
                .anyMatch(failed -> failed.id().equals(badState.id()));
    }

    @Test
    void aRejectedChangeToASessionLeavesTheChangeBeforeItInTheSameCommit() throws Exception {
        var gate = new CompletableFuture<Move>();
        plugin.scene(Scene.named("form", String.class).step("ask", (context, state) -> "step has " + state))
                .onCommand("first", context -> gate)
                .onCommand("enter", context -> Move.enter("form", "ask", context.argumentText()))
                .onCommand("last", context -> seen.add("last"));
        rejectBadValues();
        Bot bot = start();
        platform.deliver(Stream.of("/first", "/enter good", "/enter bad", "/last")
                .map(text -> Event.message("1", text))
                .toList());

        // The inbox's thread waits in this call, so the finishes gather for one commit.
        synchronized (storage) {
            bot.failedUpdates("test", 1);
            gate.complete(null);
            awaitSeen(1);
        }
        awaitOutcome(bot, Outcome.FAILED, 1);

        assertThat(platform.ask("1", "next")).isEqualTo("step has good");
    }

    private void rejectBadValues() throws Exception {
        start().close();
        try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("lifecycle.db"));
                Statement sql = file.createStatement()) {
            String reject = " BEGIN SELECT RAISE(ABORT, 'not this value'); END";
            sql.execute("CREATE TRIGGER a BEFORE INSERT ON lifecycle_session WHEN NEW.state LIKE '%bad%'" + reject);
            sql.execute("CREATE TRIGGER b BEFORE INSERT ON lifecycle_inbox WHEN NEW.lane = 'bad'" + reject);
            sql.execute(
                    "CREATE TRIGGER c BEFORE INSERT ON lifecycle_journal WHEN instr(NEW.changes, CAST('|bad|' AS BLOB))"
                            + reject);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"chat", "isUrgent", "migratedFrom", "migratedTo"})
    void anUpdateThatItsAdapterCannotReadFailsAlone(String brokenMethod) {
        Event event = Event.message("1", "/echo broken");
        var broken = (IncomingUpdate) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {IncomingUpdate.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals(brokenMethod)) {
                        throw new NoClassDefFoundError("a/parser/Of/RareUpdates");
                    }
                    return method.invoke(event, arguments);
                });
        Bot bot = start();
        platform.ask("1", "/echo open");

        platform.intake()
                .accept(List.of(broken, Event.message("2", "/echo on")))
                .join();

        assertThat(platform.awaitTexts("2", 1)).containsExactly("on");
        awaitOutcome(bot, Outcome.FAILED, 1);
    }

    @Test
    void aStoredUpdateWhoseDecodingThrowsAnErrorFailsAlone() {
        Bot bot = start(
                options(new TestAdapter() {
                    @Override
                    public IncomingUpdate decode(byte[] payload) {
                        throw new NoClassDefFoundError("a/parser/Of/RareUpdates");
                    }
                }),
                Plugin.named("fragile").onCommand("boom", context -> {
                    throw new IOException("broken");
                }));
        Event boom = platform.say("1", "/boom");
        awaitOutcome(bot, Outcome.FAILED, 1);

        bot.replay("test", boom.id()).join();

        awaitOutcome(bot, Outcome.FAILED, 2);
        assertThat(platform.ask("2", "/echo on")).isEqualTo("on");
    }

    @Test
    void theErrorOfAPressThatIsTooOldForANoticeComesAsAMessage() {
        plugin.on(Trigger.button("buy"), context -> {
            throw new UserError("Sold out");
        });
        start(options(new TestAdapter() {
            @Override
            public CompletableFuture<?> answerPress(IncomingUpdate press, String notice) {
                return CompletableFuture.failedFuture(new IOException("query is too old"));
            }
        }));

        platform.deliver(List.of(Event.of(IncomingUpdate.BUTTON, "1", "1", "buy")));

        assertThat(platform.awaitTexts("1", 1)).containsExactly("Sold out");
    }
}
