package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.internal.runtime.BotHost;
import dev.lifecycle.bot.internal.runtime.DefaultBot;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.internal.CoreHooks;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import dev.lifecycle.spring.internal.AnnotatedHandlers;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import dev.lifecycle.spring.internal.ThreadFactories;
import dev.lifecycle.spring.internal.Transactions;
import dev.lifecycle.spring.storage.StorageAutoConfiguration;
import dev.lifecycle.spring.storage.StorageProperties;
import dev.lifecycle.spring.telegram.TelegramAutoConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.thread.Threading;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;

/** The bot, where the application has an adapter. */
@AutoConfiguration(
        after = {BusAutoConfiguration.class, StorageAutoConfiguration.class, TelegramAutoConfiguration.class})
@ConditionalOnClass(Bot.class)
@EnableConfigurationProperties(BotProperties.class)
@ImportRuntimeHints(BotHints.class)
public final class BotAutoConfiguration {

    @Bean
    BotAnnotations lifecycleBotAnnotations(
            AnnotatedMethods methods,
            ConfigurableListableBeanFactory beans,
            BotProperties properties,
            Environment environment) {
        // Checks the properties even without a bot, so that a wrong value is reported before a token is set.
        properties.toOptions(environment);
        return new BotAnnotations(methods, beans, environment);
    }

    /** Has no plugins yet, so that handlers' beans can inject it without a cycle. {@link BotLifecycle} adds them. */
    @Bean
    @ConditionalOnBean(value = Adapter.class, search = SearchStrategy.CURRENT)
    @ConditionalOnMissingBean
    Bot lifecycleBot(
            ObjectProvider<Adapter> adapters,
            Storage storage,
            LifecycleBus bus,
            CoreHooks coreHooks,
            AnnotatedHandlers handlers,
            BotProperties properties,
            StorageProperties storageProperties,
            ApplicationContext context) {
        Environment environment = context.getEnvironment();
        BotOptions options = properties
                .toOptions(environment)
                .bus(bus)
                .storage(storage)
                .storageCooldown(storageProperties.cooldown());
        if (Threading.VIRTUAL.isActive(environment)) {
            options.handlerThreads(ThreadFactories.named(environment, "worker"));
        }
        UpdatePipeline.Factory pipelines =
                context.getBeanProvider(UpdatePipeline.Factory.class).getIfAvailable(() -> Inbox::new);
        adapters.orderedStream().forEach(options::adapter);
        Bot bot = DefaultBot.create(options, new SpringHost(coreHooks, handlers), pipelines);
        try {
            return properties.applyTo(bot).setTranslations(new MessageSourceTranslations(context));
        } catch (RuntimeException unusable) {
            bot.close();
            throw unusable;
        }
    }

    @Bean
    @ConditionalOnBean(Bot.class)
    @ConditionalOnMissingBean
    Translator lifecycleTranslator(Bot bot) {
        return bot.translator();
    }

    @Bean(destroyMethod = "")
    @ConditionalOnBean(Bot.class)
    @ConditionalOnMissingBean
    Messenger lifecycleMessenger(Bot bot) {
        return new InjectedMessenger(bot, false);
    }

    @Bean
    @ConditionalOnBean(Bot.class)
    @ConditionalOnMissingBean
    Broadcasts lifecycleBroadcasts(Bot bot) {
        return bot.broadcasts();
    }

    @Bean
    @ConditionalOnBean(Bot.class)
    @ConditionalOnMissingBean
    Scenes lifecycleScenes(Bot bot) {
        return bot.scenes();
    }

    @Bean
    @ConditionalOnBean(value = Bot.class, search = SearchStrategy.CURRENT)
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    BotLifecycle lifecycleBotLifecycle(Bot bot, BotAnnotations annotated, ConfigurableListableBeanFactory beans) {
        return new BotLifecycle(bot, new BotAssembly(annotated, beans));
    }

    private record SpringHost(CoreHooks coreHooks, AnnotatedHandlers handlers) implements BotHost {

        @Override
        public void restoreHandlers(String plugin) {
            handlers.restore(plugin);
        }

        @Override
        public @Nullable CallerTransaction transaction() {
            return Transactions.current();
        }
    }
}
