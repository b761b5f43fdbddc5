package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.handler.Plugin;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class MdcTests extends BotFixture {

    private static String ids() {
        return MDC.get("chatId") + " " + MDC.get("updateId");
    }

    @Test
    void handlersHooksAndWhatFollowsAReplyHaveTheIds() {
        Bot bot = start(Plugin.named("lazy")
                .lazy()
                .onCommand("ids", context -> context.reply(ids()).thenApply(sent -> ids())));
        for (String hook : List.of("adapter.event.receive", "command.executed", "adapter.event.dispatched")) {
            bot.bus().on(hook, payload -> seen.add(ids()));
        }

        String expected = "7 " + platform.say("7", "/ids").id();

        awaitSeen(3);
        assertThat(platform.textsTo("7")).containsExactly(expected, expected);
        assertThat(seen).containsOnly(expected);
    }

    @Test
    void theIdsAreGoneAfterwardsAlsoWhenAHandlerThrows() {
        ThreadFactory noting = work -> new Thread(() -> {
            work.run();
            seen.add(ids());
        });
        plugin.onCommand("fail", context -> {
            throw new IllegalStateException("expected");
        });
        Bot bot = start(options().handlerThreads(noting));
        platform.ask("7", "/echo hi");
        platform.ask("7", "/fail");

        bot.close();

        awaitSeen(2);
        assertThat(seen).containsOnly("null null");
    }
}
