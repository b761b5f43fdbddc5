package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What differs from one platform to the next. */
class PlatformTests extends BotFixture {

    private final TestAdapter other = new TestAdapter("other");

    /** A message of user 1 in a thread of the group -1. */
    private record InThread(String id, String thread, String text, boolean isNativeCommand) implements IncomingUpdate {

        @Override
        public String type() {
            return MESSAGE;
        }

        @Override
        public Chat chat() {
            return new Chat("-1", Chat.Type.GROUP, thread);
        }

        @Override
        public Sender sender() {
            return new Sender("1", "Ann", null, false);
        }

        @Override
        public byte[] payload() {
            return String.join("|", id, thread, text, Boolean.toString(isNativeCommand))
                    .getBytes(StandardCharsets.UTF_8);
        }
    }

    private static final class WithThreads extends TestAdapter {

        private final boolean apart;

        WithThreads(boolean apart) {
            this.apart = apart;
        }

        @Override
        public boolean ordersThreadsApart() {
            return apart;
        }

        @Override
        public boolean acknowledgesOnArrival() {
            return true;
        }

        @Override
        public IncomingUpdate decode(byte[] payload) {
            String[] fields = new String(payload, StandardCharsets.UTF_8).split("\\|", -1);
            return new InThread(fields[0], fields[1], fields[2], Boolean.parseBoolean(fields[3]));
        }
    }

    private void sayIn(String thread, String text, boolean asNativeCommand) {
        platform.intake().whenOpen().join();
        platform.intake()
                .accept(List.of(new InThread(UUID.randomUUID().toString(), thread, text, asNativeCommand)))
                .join();
    }

    @Test
    void threadsRunInParallelAndEachInOrderWhereTheAdapterSaysSo() {
        plugin.onCommand("block", this::block);
        start(options(new WithThreads(true)));

        sayIn("a", "/block first", false);
        sayIn("a", "/echo second", false);
        sayIn("b", "/echo beside", false);

        assertThat(platform.awaitTexts("-1", 1)).containsExactly("beside");
        release.countDown();
        assertThat(platform.awaitTexts("-1", 3)).containsExactly("beside", "first", "second");
    }

    @Test
    void byDefaultThreadsShareTheirChatsOrder() {
        plugin.onCommand("block", this::block);
        start(options(new WithThreads(false)));

        sayIn("a", "/block first", false);
        sayIn("b", "/echo second", false);
        release.countDown();

        assertThat(platform.awaitTexts("-1", 2)).containsExactly("first", "second");
    }

    @Test
    void eachThreadHasItsOwnScene() {
        plugin.onCommand("ask", context -> Move.enter("ask", "name", ""))
                .on(Trigger.message(), context -> "plain " + context.text())
                .scene(Scene.named("ask", String.class)
                        .step("name", (context, state) -> Move.exit().reply("step " + context.text())));
        start(options(new WithThreads(true)));

        sayIn("a", "/ask", false);
        sayIn("b", "b", false);
        sayIn("a", "a", false);

        assertThat(platform.awaitTexts("-1", 2)).containsExactlyInAnyOrder("plain b", "step a");
    }

    @Test
    void aNativeCommandNeedsNoPrefixOfTheBots() {
        create(options(new WithThreads(true)))
                .addPlugins(plugin)
                .setPrefixes("!")
                .start();

        sayIn("a", "/echo typed", false);
        sayIn("a", "/echo chosen", true);

        assertThat(platform.awaitTexts("-1", 1)).containsExactly("chosen");
    }

    @Test
    void anAcknowledgementNeedNotWaitForAHandlerEvenInMemory() {
        plugin.onCommand("block", this::block);
        start(options(new WithThreads(true)).storage(Storages.memory()));

        sayIn("a", "/block first", false);
        sayIn("a", "/echo second", false);

        assertThat(platform.textsTo("-1")).isEmpty();
        release.countDown();
        assertThat(platform.awaitTexts("-1", 2)).containsExactly("first", "second");
    }

    @Test
    void anAdapterHearsWhetherItsProcessHasTheLock() {
        Bot holder = start();
        platform.intake().whenOpen().join();
        CompletableFuture<Void> lost = platform.intake().whenLockLost();
        start();

        assertThat(lost).isNotDone();
        assertThat(platform.intake().whenLockLost()).isDone();
        holder.close();

        assertThat(lost).isDone();
        platform.intake().whenOpen().join();
        assertThat(platform.intake().whenLockLost()).isNotDone();
    }

    @Test
    void aHandlerForOnePlatformDoesNotExistOnAnother() {
        plugin.on(Trigger.command("where").platforms("test"), context -> "here")
                .on(Trigger.command("where").platforms("other"), context -> "there")
                .on(Trigger.command("dice").description("Rolls").platforms("test"), context -> "6")
                .on(Trigger.command("coin").description("Tosses"), context -> "heads")
                .on(Trigger.message(), context -> "unknown");
        start(options().adapter(other));

        assertThat(platform.ask("1", "/where")).isEqualTo("here");
        assertThat(other.ask("1", "/where")).isEqualTo("there");
        assertThat(other.ask("1", "/dice")).isEqualTo("unknown");
        assertThat(platform.ask("1", "/help")).contains("coin", "dice");
        assertThat(other.ask("1", "/help")).contains("coin").doesNotContain("dice");
    }

    @Test
    void aStepForOnePlatformLeavesAnothersMessagesToTheOtherHandlers() {
        plugin.onCommand("ask", context -> Move.enter("ask", "name", "").reply("Name?"))
                .on(Trigger.message(), context -> "plain")
                .scene(Scene.named("ask", String.class)
                        .step(
                                Trigger.step("name").platforms("test"),
                                (context, state) -> Move.exit().reply("step")));
        start(options().adapter(other));
        platform.ask("1", "/ask");
        other.ask("1", "/ask");

        assertThat(other.ask("1", "Ann")).isEqualTo("plain");
        assertThat(platform.ask("1", "Ann")).isEqualTo("step");
    }

    @Test
    void aTriggerThatNoPlatformCouldMatchIsRefused() {
        assertThatThrownBy(() -> Trigger.message().platforms("test").platforms("other"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("No platform is left");
    }

    @Test
    void aHandlerSendsAsItsAccountNowAndLater() {
        plugin.onCommand("tell", context -> {
            context.messenger().enqueue(Chat.of("2"), "from the update");
            context.plugin().messenger().enqueue(Chat.of("2"), "from the plugin");
            seen.add(context.account());
            return null;
        });
        Bot bot = start(options().adapter(other));

        other.say("1", "/tell");
        Waits.until(() -> !seen.isEmpty());
        bot.messenger(seen.get(0)).enqueue(Chat.of("2"), "later");

        assertThat(other.awaitTexts("2", 3)).containsExactly("from the update", "from the plugin", "later");
        assertThat(platform.textsTo("2")).isEmpty();
    }
}
