package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.internal.BotDefaults;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.spring.internal.ShutdownDeadline;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/**
 * The settings of the bot.
 *
 * @param enabled Whether the bot receives updates and runs its runners. If not, it can still send.
 * @param prefixes What commands begin with.
 * @param maxWorkers How many handlers run at once.
 * @param queueCapacity How many of an account's updates memory holds. The rest wait in the inbox.
 * @param inboxCapacity How many updates an account's inbox holds before intake pauses.
 * @param chatCapacity How many messages may wait in one chat before the replies to its further updates fail.
 * @param drainTimeout How long shutdown waits for accepted updates, their replies and the runners. At most, and by
 *     default, 80% of spring.lifecycle.timeout-per-shutdown-phase.
 * @param handlerTimeout When a running handler is interrupted and its update fails. By default never.
 * @param errorTemplate How an error is shown to a user; %s stands for its message.
 * @param updateTypes The update types to ask the platform for. By default they follow from the handlers.
 * @param language The language for users whose own has no translation.
 * @param menu Whether described commands become the platform's command menu and a /help command.
 * @param payloadType How buttons' payloads are encoded.
 * @param strictPayloads Whether only payloads in that encoding are taken.
 * @param sceneScopePriority In which order the scopes are searched for a user's scene.
 * @param disabledAdapters The names of the adapters that are not started.
 */
@ConfigurationProperties("lifecycle.bot")
public record BotProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue(BotDefaults.PREFIX) List<String> prefixes,
        @DefaultValue("" + BotDefaults.MAX_WORKERS) int maxWorkers,
        @DefaultValue("" + BotDefaults.QUEUE_CAPACITY) int queueCapacity,
        @DefaultValue("" + BotDefaults.INBOX_CAPACITY) long inboxCapacity,
        @DefaultValue("" + BotDefaults.CHAT_CAPACITY) int chatCapacity,
        @Nullable Duration drainTimeout,
        @Nullable Duration handlerTimeout,
        @DefaultValue(BotDefaults.ERROR_TEMPLATE) String errorTemplate,
        @DefaultValue List<String> updateTypes,
        @DefaultValue(BotDefaults.LANGUAGE) String language,
        @DefaultValue("" + BotDefaults.MENU) boolean menu,
        @DefaultValue(BotDefaults.PAYLOAD_TYPE) PayloadType payloadType,
        @DefaultValue("" + BotDefaults.STRICT_PAYLOADS) boolean strictPayloads,
        @DefaultValue(BotDefaults.SCENE_SCOPE_PRIORITY) List<SceneScope> sceneScopePriority,
        @DefaultValue List<String> disabledAdapters) {

    Bot applyTo(Bot bot) {
        return bot.setPrefixes(prefixes.toArray(String[]::new))
                .setErrorTemplate(errorTemplate)
                .setUpdateTypes(updateTypes.toArray(String[]::new))
                .setLanguage(language)
                .setMenu(menu)
                .setPayloadType(payloadType)
                .setStrictPayloads(strictPayloads)
                .setSceneScopePriority(sceneScopePriority.toArray(SceneScope[]::new));
    }

    /** The options that these stand for. A value that cannot work is refused. */
    BotOptions toOptions(Environment environment) {
        var options = new BotOptions()
                .maxWorkers(maxWorkers)
                .queueCapacity(queueCapacity)
                .inboxCapacity(inboxCapacity)
                .chatCapacity(chatCapacity)
                .drainTimeout(ShutdownDeadline.resolve(environment, "lifecycle.bot.drain-timeout", drainTimeout));
        if (handlerTimeout != null) {
            options.handlerTimeout(handlerTimeout);
        }
        disabledAdapters.forEach(options::disableAdapter);
        return enabled ? options : options.sendOnly().withoutRunners();
    }
}
